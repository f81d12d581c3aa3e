import { pageAddress } from "./address.js";
import { answerCard, runningAnswer } from "./answer.js";
import { get, post } from "./api.js";
import { checkbox, dateInput, field, linkButton } from "./controls.js";
import { el } from "./dom.js";
import { dropZone, isText } from "./drop-zone.js";
import { falseAccept, falseAcceptField } from "./false-accept.js";
import { count, duration } from "./format.js";
import { card, disclosure, emptyState, pageHeader } from "./layout.js";
import { failureNotice } from "./messages.js";
import { microphoneControl } from "./microphone-control.js";
import { Outlet } from "./outlet.js";
import { turnsTimeline } from "./turns.js";

/** @import { Child } from "./dom.js" */
/** @import { Identification, Identity, Roster, Visit } from "./types.js" */

/**
 * @param {AbortSignal} left
 * @returns {{element: HTMLElement, restart: () => void}}
 */
function fromMicrophone(left) {
  const answer = runningAnswer();
  const control = microphoneControl("Listen", left, () => ({ false_accept: falseAccept() }), {
    onAnswer: answer.update,
  });
  return { element: card("From the microphone", control.element, answer.element), restart: control.restart };
}

/**
 * @param {Identity} identity
 * @returns {string}
 */
function sourceOf(identity) {
  if (!identity.voice) return identity.channel ? `Channel ${identity.channel}` : "";
  const channel = identity.channel ? ` of channel ${identity.channel}` : "";
  return `Voice ${identity.voice}${channel}, ${duration(identity.speech.seconds)} of speech`;
}

/**
 * @param {File} file
 * @param {Identification} identification
 * @returns {Child[]}
 */
function fileAnswers(file, { results, timeline = [], failures }) {
  const voices = results.filter((identity) => !identity.error);
  const answers = el(
    "div",
    { class: "answers" },
    ...voices.map((identity) => answerCard(identity, sourceOf(identity))),
  );
  return [
    voices.length > 0 && card(file.name, timeline.length > 0 && turnsTimeline(file, voices, timeline), answers),
    failureNotice(failures),
  ];
}

/** @returns {{element: HTMLElement, results: HTMLElement, askAgain: () => void}} */
function fromFiles() {
  const results = new Outlet({ announce: true });
  const apart = checkbox("Show who speaks when", true);
  const renew = checkbox("Let a sure match renew the voiceprint", false);
  const date = dateInput();
  /** @type {File[]} */
  let files = [];
  /**
   * Asking again about a file that matched must not log it twice.
   * @type {WeakSet<File>}
   */
  const logged = new WeakSet();
  // Files go one at a time, so that many of them do not make the server busy.
  let previous = Promise.resolve();

  /**
   * @param {File} file
   * @returns {Promise<Child[]>}
   */
  async function identify(file) {
    const options = {
      timeline: apart.input.checked && !isText(file),
      false_accept: falseAccept(),
      date: date.value,
      renew: renew.input.checked,
      history: !logged.has(file),
    };
    /** @type {Identification} */
    const identification = await post("identify", options, { file: [file] });
    if (identification.results.some(({ speaker }) => speaker)) logged.add(file);
    return fileAnswers(file, identification);
  }

  /** @returns {void} */
  function ask() {
    const answers = files.map((file) => {
      const answer = new Outlet();
      answer.load(`Listening to ${file.name}…`, () => {
        const work = previous.then(() => (answer.element.isConnected ? identify(file) : []));
        previous = work.then(
          () => {},
          () => {},
        );
        return work;
      });
      return answer.element;
    });
    results.show(...answers);
  }

  const zone = dropZone(
    { label: "Drop or choose recordings", hint: "Audio, video or text", multiple: true },
    (chosen) => {
      files = chosen;
      ask();
    },
  );
  apart.input.addEventListener("change", ask);
  date.addEventListener("change", () => date.reportValidity() && ask());
  const options = disclosure("More options", field("Recorded on", date), renew.element);
  return {
    element: card("From a file", zone, el("div", { class: "options" }, apart.element, options)),
    results: results.element,
    askAgain: ask,
  };
}

/**
 * @param {Visit} visit
 * @returns {Promise<Child[]>}
 */
export async function recognizePage({ left }) {
  /** @type {Roster} */
  const { total } = await get("speakers", { limit: 1 });
  if (!total) {
    return [
      pageHeader("Recognize", "Find out who is speaking."),
      emptyState(
        "people",
        "Earmark knows no voices yet",
        "Enroll someone first. It takes a name and a few seconds of speech.",
        linkButton("Add a person", pageAddress("enroll"), "primary", "plus"),
      ),
    ];
  }
  const live = fromMicrophone(left);
  const files = fromFiles();
  const strictness = falseAcceptField(() => {
    live.restart();
    files.askAgain();
  });
  return [
    pageHeader("Recognize", `Who is speaking? Earmark knows ${count(total, "person", "people")}.`, strictness),
    el("div", { class: "columns uneven" }, live.element, files.element),
    files.results,
  ];
}
