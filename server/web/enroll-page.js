import { pageAddress, replacePage } from "./address.js";
import { post } from "./api.js";
import { button, checkbox, dateInput, field, form, linkButton, submitButton, yearInput } from "./controls.js";
import { el, fill, focusOn } from "./dom.js";
import { filePicker } from "./drop-zone.js";
import { speechAndWords } from "./format.js";
import { columns, disclosure, emptyState, note, pageHeader, row, stack } from "./layout.js";
import { errorNotice, failureNotice, mentionsForce, messageOf, notice } from "./messages.js";
import { Outlet } from "./outlet.js";
import { recorder } from "./recorder.js";

/** @import { Query } from "./address.js" */
/** @import { Child } from "./dom.js" */
/** @import { Enrollments, Visit } from "./types.js" */
/** @typedef {{files: File[], date: string}} Batch Files that were recorded on one date. */

const PASSAGE =
  "Early on Thursday I walked down to the harbor, just as the fishing boats were coming in. " +
  "A young woman was selling oranges, fresh bread and cheese from a yellow van. " +
  "I bought enough for the journey, found a quiet bench, and watched the gulls argue over their breakfast.";

/**
 * @param {Query} options
 * @param {Batch[]} batches
 * @returns {Promise<Enrollments>} Fails only if nothing could be used.
 */
async function enroll(options, batches) {
  /** @type {Enrollments} */
  const all = { added: [], already_enrolled: [], warnings: [], failures: [] };
  for (const { files, date } of batches) {
    try {
      /** @type {Enrollments} */
      const result = await post("enroll", { ...options, date }, { file: files });
      all.added.push(...result.added);
      all.already_enrolled.push(...result.already_enrolled);
      all.warnings.push(...result.warnings);
      all.failures.push(...result.failures);
    } catch (error) {
      if (!all.added.length && !all.already_enrolled.length) throw error;
      all.failures.push({ file: files.map((file) => file.name).join(", "), error: messageOf(error) });
    }
  }
  return all;
}

/**
 * @param {string} name
 * @param {Enrollments} result
 * @returns {Child[]}
 */
function outcome(name, { added, already_enrolled, warnings, failures }) {
  const total = {
    seconds: added.reduce((sum, one) => sum + one.seconds, 0),
    words: added.reduce((sum, one) => sum + one.words, 0),
  };
  const done = emptyState(
    "check",
    `${name} is enrolled`,
    added.length
      ? `Added ${speechAndWords(total)}. Now see whether Earmark knows the voice.`
      : "Nothing new was added.",
    linkButton("Try recognizing", pageAddress("recognize"), "primary", "microphone"),
    button("Add someone else", () => replacePage(pageAddress("enroll"))),
    linkButton("See the recordings", pageAddress("person", { name })),
  );
  done.classList.add("good");
  const remarks = [
    ...already_enrolled.map(({ file }) => `${file} was enrolled already.`),
    ...warnings.map(({ warning }) => warning),
  ];
  return [
    done,
    remarks.length > 0 && notice("warn", el("ul", {}, ...remarks.map((remark) => el("li", {}, remark)))),
    failureNotice(failures),
  ];
}

/**
 * @param {string} knownName
 * @param {AbortSignal} left
 * @returns {HTMLElement}
 */
export function enrollForm(knownName, left) {
  const name = el("input", { value: knownName, required: true, pattern: String.raw`.*\S.*`, autocomplete: "off" });
  const microphone = recorder(left);
  const picker = filePicker({
    label: "Drop or choose files",
    hint: "Audio, video or text, of this person alone",
    multiple: true,
  });
  const date = dateInput();
  const born = yearInput();
  const keep = checkbox("Keep the speech, to listen to it and to move to a better model", true);
  const status = new Outlet();
  const element = stack();

  /**
   * @param {boolean} force
   * @returns {Promise<Child[]>}
   */
  async function save(force) {
    const recording = microphone.finish();
    const batches = [
      { files: recording ? [recording] : [], date: "today" },
      { files: picker.files(), date: date.value },
    ].filter(({ files }) => files.length);
    if (!batches.length) throw new Error("Record some speech first, or choose a file.");
    const who = name.value.trim();
    const insist = row(button("Enroll anyway", () => status.load("Enrolling…", () => save(true))));
    try {
      const result = await enroll({ name: who, born: born.value, audio: keep.input.checked, force }, batches);
      const forcible = !force && result.failures.some(({ error }) => mentionsForce(error));
      fill(element, ...outcome(who, result), status.element);
      focusOn(element.querySelector("h2"));
      return [forcible && insist];
    } catch (error) {
      if (force || !mentionsForce(messageOf(error))) throw error;
      return [errorNotice(error), insist];
    }
  }

  element.append(
    form(
      () => status.load("Enrolling…", () => save(false)),
      { class: "card stack roomy" },
      field("Name", name, "A name that is already enrolled gets another recording."),
      el(
        "div",
        { class: "columns uneven" },
        stack(
          el("h2", {}, "Press Record, and read this aloud"),
          microphone.element,
          el("blockquote", {}, PASSAGE),
          note("Or use your own words, in any language."),
        ),
        stack(
          el("h2", {}, "Or use recordings"),
          picker.element,
          disclosure(
            "More options",
            columns(field("Files recorded on", date), field("Year of birth", born)),
            note("With dates, Earmark allows for how a voice ages."),
            keep.element,
          ),
        ),
      ),
      status.element,
      el("div", { class: "row closing" }, submitButton("Enroll")),
    ),
  );
  return element;
}

/**
 * @param {Visit} visit
 * @returns {Child[]}
 */
export function enrollPage({ query, left }) {
  const name = query.get("name") ?? "";
  return [
    pageHeader(name ? "Add a recording" : "Add a person", "Recordings from different days and microphones help most."),
    enrollForm(name, left),
  ];
}
