// The dialogs that change a person.
import { EMPTY, pageAddress, replacePage } from "./address.js";
import { post } from "./api.js";
import { checkbox, dateInput, field, yearInput } from "./controls.js";
import { askToChange } from "./dialog.js";
import { el } from "./dom.js";

/** @import { Person, Recording } from "./types.js" */

/**
 * @param {Person} person
 * @returns {void}
 */
export function rename({ speaker: name }) {
  const to = el("input", { value: name, required: true, autocomplete: "off" });
  askToChange({
    title: `Rename ${name}`,
    content: [field("New name", to)],
    action: "Rename",
    change: () => post("speakers/rename", { name, to: to.value.trim() }),
    onChanged: () => replacePage(pageAddress("person", { name: to.value.trim() })),
  });
  to.select();
}

/**
 * @param {Person} person
 * @returns {void}
 */
export function merge({ speaker: name }) {
  const into = el("input", { required: true, autocomplete: "off" });
  const force = checkbox("Even if the voices seem to differ", false);
  askToChange({
    title: `Merge ${name} into someone`,
    content: [field("The name that stays", into, "For one person who was enrolled under two names."), force.element],
    action: "Merge",
    change: () => post("speakers/merge", { name, into: into.value.trim(), force: force.input.checked }),
    onChanged: () => replacePage(pageAddress("person", { name: into.value.trim() })),
  });
}

/**
 * @param {Person} person
 * @returns {void}
 */
export function setBirthYear({ speaker: name, born }) {
  const year = yearInput(born);
  askToChange({
    title: `When was ${name} born?`,
    content: [field("Year of birth", year, "Leave it empty to remove it.")],
    action: "Save",
    change: () => post("speakers/edit", { name, born: year.value || EMPTY }),
    onChanged: replacePage,
  });
}

/**
 * @param {Person} person
 * @param {Recording} recording
 * @returns {void}
 */
export function setDate({ speaker: name }, recording) {
  const date = dateInput(recording.date);
  date.required = true;
  askToChange({
    title: "When was this recorded?",
    content: [field("Date", date, "A year alone will do.")],
    action: "Save",
    change: () => post("speakers/edit", { name, recording: recording.id, date: date.value }),
    onChanged: replacePage,
  });
}

/**
 * @param {Person} person
 * @returns {void}
 */
export function undoRenewals({ speaker: name }) {
  const since = dateInput();
  askToChange({
    title: `Undo the renewals of ${name}?`,
    content: [field("Since", since, "Leave it empty to take back all of them.")],
    action: "Undo renewals",
    destructive: true,
    change: () => post("speakers/undo", { name, since: since.value }),
    onChanged: replacePage,
  });
}

/**
 * @param {Person} person
 * @returns {void}
 */
export function forget({ speaker: name }) {
  askToChange({
    title: `Forget ${name}?`,
    content: [el("p", {}, "Their name, recordings, log entries and alerts are erased. This cannot be undone.")],
    action: "Forget for good",
    destructive: true,
    change: () => post("speakers/forget", { name }),
    onChanged: () => replacePage(pageAddress("people")),
  });
}

/**
 * @param {Person} person
 * @param {Recording} recording
 * @returns {void}
 */
export function forgetRecording(person, recording) {
  // No one can be enrolled with nothing.
  if (person.recordings.length === 1) {
    forget(person);
    return;
  }
  askToChange({
    title: "Remove this recording?",
    content: [el("p", {}, `${recording.file} is erased from the store. This cannot be undone.`)],
    action: "Remove",
    destructive: true,
    change: () => post("speakers/forget", { name: person.speaker, recording: recording.id }),
    onChanged: replacePage,
  });
}
