import { answerCard } from "./answer.js";
import { post } from "./api.js";
import { clip } from "./clip.js";
import { dateInput, field } from "./controls.js";
import { el, fill } from "./dom.js";
import { dropZone, isText } from "./drop-zone.js";
import { falseAccept, falseAcceptField } from "./false-accept.js";
import { card, columns, note, pageHeader } from "./layout.js";
import { Outlet } from "./outlet.js";
import { recorder } from "./recorder.js";

/** @import { Child } from "./dom.js" */
/** @import { Visit } from "./types.js" */

/**
 * @param {"first" | "second"} which
 * @param {AbortSignal} left
 * @param {() => void} onChange
 * @returns {{element: HTMLElement, date: HTMLInputElement, file: () => File | undefined}}
 */
function side(which, left, onChange) {
  /** @type {File | undefined} */
  let chosen;
  const date = dateInput();
  const shown = el("div", { class: "outlet chosen" });

  /**
   * @param {File} file
   * @returns {void}
   */
  function choose(file) {
    chosen = file;
    fill(shown, el("b", {}, file.name), !isText(file) && clip(`the ${which} recording`, async () => file).element);
    onChange();
  }

  date.addEventListener("change", () => date.reportValidity() && onChange());
  const element = card(
    `The ${which}`,
    dropZone({ label: `Drop or choose the ${which} file`, hint: "Audio, video or text" }, ([file]) => choose(file)),
    recorder(left, choose).element,
    shown,
    field("Recorded on (optional)", date),
  );
  return { element, date, file: () => chosen };
}

/**
 * @param {Visit} visit
 * @returns {Child[]}
 */
export function comparePage({ left }) {
  const answer = new Outlet({ announce: true });
  const first = side("first", left, compare);
  const second = side("second", left, compare);

  /** @returns {Promise<void>} */
  async function compare() {
    const [a, b] = [first.file(), second.file()];
    if (!a || !b) return;
    const options = { false_accept: falseAccept(), date_a: first.date.value, date_b: second.date.value };
    await answer.load("Comparing…", async () => [
      card("", answerCard(await post("compare", options, { a: [a], b: [b] }))),
    ]);
    answer.element.scrollIntoView({ block: "nearest" });
  }

  answer.show(note("The answer appears here once both are in. With both dates, it allows for the years between."));
  return [
    pageHeader("Compare two", "Are two recordings of one person? Neither is kept.", falseAcceptField(compare)),
    columns(first.element, second.element),
    answer.element,
  ];
}
