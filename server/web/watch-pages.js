// The watch-list: its budget, and screening calls against it.
import { pageAddress } from "./address.js";
import { extrapolatedMark } from "./answer.js";
import { fitsOneRequest, get, post, Refusal } from "./api.js";
import { checkbox, field, form, linkButton, personLink, submitButton } from "./controls.js";
import { el, fill, focusOn } from "./dom.js";
import { dropZone, filePicker } from "./drop-zone.js";
import { count, dayAndTime, decimal, fileAndChannel, number, odds, position } from "./format.js";
import { card, columns, disclosure, emptyState, facts, note, row } from "./layout.js";
import { failureNotice, notice } from "./messages.js";
import { Outlet } from "./outlet.js";
import { reviewHeader } from "./review-header.js";
import { longTable } from "./table.js";

/** @import { Child } from "./dom.js" */
/** @import { Plan, Screening, Visit, Watch } from "./types.js" */

// Small batches keep the progress moving.
const BATCH_FILES = 8;

/**
 * @param {Plan} plan
 * @returns {HTMLElement}
 */
function raisedThresholds({ raised }) {
  return disclosure(
    `${count(raised.length, "person has", "people have")} a raised threshold`,
    note("They would draw the most false alarms."),
    longTable(
      "Raised thresholds",
      [
        ["Person", (one) => personLink(one.speaker)],
        ["Raised by", (one) => decimal(one.threshold_raise), "figure"],
        ["Voices that came near", (one) => number(one.callers), "figure"],
      ],
      raised,
    ),
  );
}

/**
 * @param {Watch} watch
 * @returns {Child[]}
 */
function planStatus({ summary, plan, failures }) {
  if (!plan) return [];
  return [
    card(
      "The watch-list",
      el("p", {}, summary),
      plan.extrapolated && extrapolatedMark("A larger sample would make the forecast surer."),
      facts({
        Budget: `${number(plan.budget, 6)} in ${count(plan.calls_per_day, "call")}`,
        Threshold: decimal(plan.threshold),
        People: number(plan.enrolled),
        Sample: count(plan.sample_calls, "call"),
        Model: plan.model,
        Set: dayAndTime(plan.time),
      }),
      plan.raised.length > 0 && raisedThresholds(plan),
      row(linkButton("Screen calls", pageAddress("screen"), "primary")),
    ),
    failureNotice(failures),
  ];
}

/** @returns {Promise<Child[]>} */
export async function budgetPage() {
  /** @type {Watch} */
  const watch = await get("watch");
  const current = el("div", { class: "outlet stack" }, ...planStatus(watch));
  const amountInput = (/** @type {number | undefined} */ value) =>
    el("input", { type: "number", min: 0, step: "any", required: true, value });
  const budget = amountInput(watch.plan?.budget);
  const calls = amountInput(watch.plan?.calls_per_day);
  const perVoice = checkbox("Tell the voices of a call apart", watch.plan?.per_voice ?? true);
  const sample = filePicker({
    label: "Drop or choose sample calls",
    hint: "Ordinary calls, with no one from the list in them. A day's worth is best; a folder will do.",
    multiple: true,
  });
  const status = new Outlet();

  /** @returns {Promise<Child[]>} */
  async function save() {
    if (!sample.files().length) throw new Error("Choose some sample calls first.");
    const options = { budget: budget.value, calls: calls.value, per_voice: perVoice.input.checked };
    fill(current, ...planStatus(await post("watch/set", options, { file: sample.files() })));
    focusOn(current.querySelector("h2"));
    return [];
  }

  return [
    ...reviewHeader("budget"),
    current,
    form(
      () => status.load("Listening to the sample…", save),
      { class: "card stack" },
      el("h2", {}, "Set a budget"),
      columns(
        field("Alerts a day", budget, "How many you can listen to."),
        field("Calls a day", calls, "How many will be screened."),
      ),
      sample.element,
      perVoice.element,
      status.element,
      row(submitButton("Set the threshold")),
    ),
  ];
}

/**
 * @param {File[]} files
 * @returns {File[]} As many of the first as one request can take, and at least one.
 */
function nextBatch(files) {
  const batch = files.slice(0, BATCH_FILES);
  while (batch.length > 1 && !fitsOneRequest(batch)) batch.pop();
  return batch;
}

/**
 * @param {File[]} batch
 * @returns {Promise<Screening>} Calls that cannot be used are failures, so that they do not hold up the rest.
 */
async function screenBatch(batch) {
  try {
    return await post("watch/screen", {}, { file: batch });
  } catch (error) {
    if (!(error instanceof Refusal && error.badInput)) throw error;
    return {
      calls: 0,
      alerts: [],
      failures: [{ file: batch.map(({ name }) => name).join(", "), error: error.message }],
    };
  }
}

/**
 * @param {Screening} screening
 * @returns {Child[]}
 */
function screened({ calls, alerts, failures }) {
  return [
    notice(
      alerts.length ? "warn" : "good",
      el("p", { role: "status" }, `${count(calls, "call")} screened, ${count(alerts.length, "alert")}.`),
      alerts.length > 0 && linkButton("Review the alerts", pageAddress("review"), "primary", "headphones"),
    ),
    failureNotice(failures),
    longTable(
      "New alerts",
      [
        ["Sounds like", (alert) => personLink(alert.speaker)],
        ["Call", fileAndChannel],
        ["From", (alert) => position(alert.start), "figure"],
        ["Evidence", (alert) => odds(alert.llr), "figure"],
      ],
      alerts,
    ),
  ];
}

/**
 * @param {Visit} visit
 * @returns {Promise<Child[]>}
 */
export async function screenPage({ left }) {
  /** @type {Watch} */
  const watch = await get("watch");
  if (!watch.plan) {
    const next = linkButton("Set a budget", pageAddress("budget"), "primary");
    return [
      ...reviewHeader("screen"),
      emptyState("headphones", "Set a budget first", "It fixes the threshold that calls are screened with.", next),
    ];
  }
  /** @type {File[]} */
  let waiting = [];
  /** @type {Screening} */
  const total = { calls: 0, alerts: [], failures: [] };
  let working = false;
  const progress = el("progress", { hidden: true, "aria-label": "Calls screened" });
  const status = new Outlet();
  const results = new Outlet();

  /**
   * Takes calls off the list only once they are screened, so that "Try again" goes on where it stopped.
   * @returns {Promise<Child[]>}
   */
  async function screenWaiting() {
    working = true;
    progress.hidden = false;
    try {
      for (let done = 0; waiting.length && !left.aborted; ) {
        progress.max = done + waiting.length;
        progress.value = done;
        const batch = nextBatch(waiting);
        const result = await screenBatch(batch);
        waiting = waiting.slice(batch.length);
        done += batch.length;
        total.calls += result.calls;
        total.alerts.push(...result.alerts);
        total.failures.push(...result.failures);
        results.show(...screened(total));
      }
      return [];
    } finally {
      working = false;
      progress.hidden = true;
    }
  }

  const zone = dropZone({ label: "Drop or choose calls", hint: "Files or a folder", multiple: true }, (files) => {
    waiting = waiting.concat(files);
    if (!working) status.load("Screening. Stay on this page until it is done.", screenWaiting);
  });
  return [...reviewHeader("screen"), card("", note(watch.summary), zone, progress, status.element), results.element];
}
