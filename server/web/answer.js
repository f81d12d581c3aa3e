// Shows an answer: the server's words first, then the figures behind them.
import { personLink } from "./controls.js";
import { el, fill, setText } from "./dom.js";
import { decimal, duration, fileAndChannel, number, odds, oneIn, speechAndWords } from "./format.js";
import { icon } from "./icons.js";
import { badge, disclosure, facts, note } from "./layout.js";
import { table } from "./table.js";

/** @import { Child } from "./dom.js" */
/** @import { Answer, Candidate, Heard, Identity, Live, PairAnswer } from "./types.js" */

const MARKS = /** @type {const} */ ({ match: "check", no_match: "cross", cannot_tell: "question" });

/**
 * The server words an answer as "Headline: the rest", and a name may hold a colon of its own.
 * @param {Answer} answer
 * @returns {[headline: string, rest: string]}
 */
function splitReason({ reason, speaker }) {
  const nameAt = speaker ? reason.indexOf(speaker) : -1;
  const nameEnd = speaker && nameAt >= 0 && nameAt <= reason.indexOf(": ") ? nameAt + speaker.length : 0;
  const colon = reason.indexOf(": ", nameEnd);
  if (colon < 0) return [reason.replace(/\.$/, ""), ""];
  const rest = reason.slice(colon + 2);
  return [reason.slice(0, colon), rest.charAt(0).toUpperCase() + rest.slice(1)];
}

/**
 * @param {string} why
 * @returns {HTMLElement}
 */
export function extrapolatedMark(why) {
  return note(badge("Extrapolated", "warn"), ` ${why}`);
}

/**
 * @param {Answer} answer
 * @param {string} promise
 * @returns {Child[]}
 */
function caveats(answer, promise) {
  return [
    note(promise, answer.decision === "match" && " A match does not rule out a replayed or cloned voice."),
    answer.extrapolated && extrapolatedMark("This rate is stricter than the calibration's data can vouch for."),
  ];
}

/**
 * @param {Heard} heard
 * @returns {string}
 */
function conditions({ speech, words }) {
  const parts = [speechAndWords({ seconds: speech.seconds, words })];
  if (speech.bandwidth_hz) parts.push(`up to ${number(speech.bandwidth_hz / 1000, 2)}\u00a0kHz`);
  if (speech.snr_db !== null) parts.push(`${number(speech.snr_db)}\u00a0dB above the noise`);
  return parts.join(", ");
}

/**
 * @param {Candidate[]} candidates
 * @returns {HTMLElement}
 */
function candidateTable(candidates) {
  return table(
    "Nearest people",
    [
      ["Nearest people", (one) => personLink(one.speaker)],
      ["Evidence", (one) => odds(one.llr), "figure"],
      ["Score", (one) => decimal(one.score), "figure"],
    ],
    candidates,
  );
}

/**
 * @param {PairAnswer | Identity} answer
 * @returns {HTMLElement}
 */
function details(answer) {
  const recordings = "recordings" in answer ? answer.recordings : [answer];
  return disclosure(
    "Details",
    facts({
      Evidence: odds(answer.llr),
      "Log likelihood ratio": decimal(answer.llr),
      Score: decimal(answer.score),
      "Years apart": answer.gap_years ? number(answer.gap_years, 2) : null,
      Model: answer.model,
    }),
    ...recordings.map((heard) => note(`${fileAndChannel(heard)}: ${conditions(heard)}.`)),
    "candidates" in answer && answer.candidates.length > 0 && candidateTable(answer.candidates),
  );
}

/**
 * @param {PairAnswer | Identity} answer
 * @param {Child} [source] Which file or voice it is about.
 * @returns {HTMLElement}
 */
export function answerCard(answer, source) {
  const [headline, rest] = splitReason(answer);
  return el(
    "article",
    { class: "answer", "data-decision": answer.decision },
    el("div", { class: "mark" }, icon(MARKS[answer.decision])),
    el(
      "div",
      {},
      source && note(source),
      el("h3", {}, headline),
      el("p", {}, rest),
      ...caveats(answer, `At most ${oneIn(answer.false_accept)} strangers would be matched.`),
      answer.gap_extrapolated && extrapolatedMark("More years lie between these recordings than the model has seen."),
      answer.renewed && note(badge("Renewed", "good"), " This recording was added to the voiceprint."),
      details(answer),
    ),
  );
}

/**
 * An answer that changes in place. A screen reader hears only the headline, and only when it changes.
 * @returns {{element: HTMLElement, update: (live: Live) => void}}
 */
export function runningAnswer() {
  const mark = el("div", { class: "mark" }, icon("microphone"));
  const headline = el("h3", { "aria-live": "polite" }, "Who is speaking?");
  const rest = el("p", {}, "Press Listen, and talk for a few seconds.");
  const notes = el("div");
  const element = el("article", { class: "answer running" }, mark, el("div", {}, headline, rest, notes));

  /**
   * @param {Live} live
   * @returns {void}
   */
  function update(live) {
    const words = splitReason(live);
    element.dataset.decision = live.decision;
    fill(mark, icon(MARKS[live.decision]));
    setText(headline, words[0]);
    setText(rest, words[1]);
    const promise = `At most ${oneIn(live.false_accept)} strangers would be matched in a minute of talking.`;
    fill(notes, ...caveats(live, `From ${duration(live.speech_seconds)} of speech. ${promise}`));
  }

  return { element, update };
}
