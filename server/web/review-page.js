// The queue of alerts, and the verdicts that were given.
import { pageAddress, replacePage } from "./address.js";
import { alertCard, VERDICTS } from "./alert-card.js";
import { get, post } from "./api.js";
import { button, checkbox, linkButton, personLink } from "./controls.js";
import { el, fill, focusOn } from "./dom.js";
import { downloadButton } from "./download.js";
import { count, dayAndTime, fileAndChannel, number, odds } from "./format.js";
import { badge, emptyState, note, row, stack } from "./layout.js";
import { messageOf, toast } from "./messages.js";
import { Outlet } from "./outlet.js";
import { stopPlayback } from "./playback.js";
import { reviewHeader } from "./review-header.js";
import { saveSetting, setting } from "./settings.js";
import { longTable } from "./table.js";

/** @import { Child } from "./dom.js" */
/** @import { Setting } from "./settings.js" */
/** @import { Alert, Review, Verdict, Visit, Watch } from "./types.js" */

const QUEUE_ROWS = 100;
const VERDICT_ROWS = 1000;

/**
 * @param {Review} review
 * @returns {string}
 */
function tally({ same, different, unsure }) {
  return `${number(same)} same, ${number(different)} different, ${number(unsure)} unsure`;
}

/**
 * @param {Watch} watch
 * @returns {HTMLElement}
 */
function emptyQueue({ plan }) {
  if (plan) {
    const next = linkButton("Screen calls", pageAddress("screen"), "primary");
    return emptyState(
      "check",
      "No alerts are waiting",
      "Calls that sound like someone enrolled will queue here.",
      next,
    );
  }
  return emptyState(
    "headphones",
    "The watch-list is not set up",
    "Say how many alerts a day you can listen to, and Earmark sets the threshold to fit.",
    linkButton("Set a budget", pageAddress("budget"), "primary"),
  );
}

/**
 * @param {string} label
 * @param {Setting} name
 * @returns {HTMLElement}
 */
function preference(label, name) {
  const { element, input } = checkbox(label, Boolean(setting(name)));
  input.addEventListener("change", () => saveSetting(name, input.checked ? "yes" : ""));
  return element;
}

/**
 * A key presses the button that names it in `aria-keyshortcuts`.
 * @param {HTMLElement} within
 * @param {AbortSignal} left
 * @returns {void}
 */
function listenForShortcuts(within, left) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    // A held key must not judge the whole queue.
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || setting("shortcuts-off")) return;
    const wanted = Array.from(within.querySelectorAll("button")).find(
      (one) => one.getAttribute("aria-keyshortcuts") === event.key.toUpperCase(),
    );
    if (!wanted) return;
    event.preventDefault();
    wanted.click();
  };
  addEventListener("keydown", press, { signal: left });
}

/**
 * @param {Visit} visit
 * @returns {Promise<Child[]>}
 */
export async function reviewPage({ left }) {
  /** @type {[Watch, Review]} */
  const [watch, first] = await Promise.all([get("watch"), get("review", { limit: QUEUE_ROWS })]);
  let review = first;
  /** @type {{alert: Alert, verdict: Verdict}[]} */
  const given = [];
  let working = false;
  const queue = el("div", { class: "queue" });
  const lastVerdict = el("span", { role: "status" });
  const undoButton = button("Undo", undo, { "aria-keyshortcuts": "Z", hidden: true });
  undoButton.append(el("kbd", { "aria-hidden": "true" }, "Z"));
  const problem = new Outlet();

  /**
   * @param {number} [id] The alert to open; else the first.
   * @param {boolean} [byUser]
   * @returns {void}
   */
  function show(id, byUser = true) {
    stopPlayback();
    const { alerts } = review;
    const index = Math.max(
      0,
      alerts.findIndex((alert) => alert.id === id),
    );
    const alert = alerts[index];
    if (!alert) {
      fill(queue, emptyQueue(watch));
    } else {
      const step = (/** @type {number} */ by) => alerts[index + by] && (() => show(alerts[index + by].id));
      const open = alertCard(alert, { judge: (verdict) => judge(alert, verdict), previous: step(-1), next: step(1) });
      fill(queue, open.element, waitingList(alert));
      if (byUser && setting("autoplay")) open.playCall();
    }
    if (!byUser) return;
    const list = queue.querySelector("ol");
    if (list) list.scrollTop = (list.scrollHeight * (index - 1)) / alerts.length;
    focusOn(queue.querySelector("h2"));
  }

  /**
   * @param {Alert} current
   * @returns {HTMLElement}
   */
  function waitingList(current) {
    const items = review.alerts.map((alert) => {
      const open = button("", () => show(alert.id), {
        "aria-current": alert === current && "true",
        tabindex: alert === current ? 0 : -1,
      });
      open.append(el("b", {}, alert.speaker), el("small", {}, fileAndChannel(alert)));
      return el("li", {}, open);
    });
    return el(
      "section",
      { class: "card flush waiting" },
      el("header", {}, el("h2", {}, `${count(review.waiting, "alert")} waiting`), note(tally(review))),
      el("ol", {}, ...items),
    );
  }

  /**
   * Saves a verdict, then asks for the queue again, since a verdict may reorder it.
   * @param {Alert} alert
   * @param {Verdict | "none"} verdict
   * @returns {Promise<Child[]>}
   */
  async function record(alert, verdict) {
    if (working) return [];
    working = true;
    const place = review.alerts.indexOf(alert);
    try {
      await post("review/verdict", { id: alert.id, verdict });
      review = await get("review", { limit: QUEUE_ROWS });
    } finally {
      working = false;
    }
    if (verdict === "none") given.pop();
    else given.push({ alert, verdict });
    const said = verdict === "none" ? "back in the queue" : VERDICTS[verdict].label.toLowerCase();
    lastVerdict.textContent = `${alert.speaker} in ${alert.file}: ${said}.`;
    undoButton.hidden = !given.length;
    if (!left.aborted) show(verdict === "none" ? alert.id : review.alerts[place]?.id);
    return [];
  }

  /**
   * @param {Alert} alert
   * @param {Verdict | "none"} verdict
   * @returns {void}
   */
  function judge(alert, verdict) {
    if (!working) problem.load("", () => record(alert, verdict));
  }

  /** @returns {void} */
  function undo() {
    const last = given.at(-1);
    if (last) judge(last.alert, "none");
  }

  show(undefined, false);
  const element = stack(
    watch.plan && note(watch.summary),
    queue,
    problem.element,
    first.alerts.length > 0 &&
      el(
        "div",
        { class: "row spread" },
        row(lastVerdict, undoButton),
        row(preference("Play each call as it opens", "autoplay"), preference("Turn off the keys", "shortcuts-off")),
      ),
  );
  listenForShortcuts(element, left);
  return [...reviewHeader("review"), element];
}

/**
 * @param {Alert} alert
 * @returns {Promise<void>}
 */
async function putBack({ id }) {
  try {
    await post("review/verdict", { id, verdict: "none" });
    toast("The alert is back in the queue.");
    replacePage();
  } catch (error) {
    toast(messageOf(error));
  }
}

/** @returns {Promise<Child[]>} */
export async function verdictsPage() {
  /** @type {Review} */
  const review = await get("review", { done: true, limit: VERDICT_ROWS });
  if (!review.alerts.length) {
    const text = "Your verdicts are kept here, and teach Earmark how far to trust an alert.";
    return [...reviewHeader("verdicts"), emptyState("headphones", "No verdicts yet", text)];
  }
  const partial = review.same + review.different + review.unsure > review.alerts.length;
  return [
    ...reviewHeader("verdicts"),
    el(
      "div",
      { class: "row spread" },
      el("p", {}, `${tally(review)}.`, partial && " The latest are listed; the export has the rest."),
      downloadButton("Export as scores", "earmark-verdicts.tsv", "review/export"),
    ),
    longTable(
      "Verdicts",
      [
        ["Person", (alert) => personLink(alert.speaker)],
        ["Verdict", ({ verdict }) => verdict && badge(VERDICTS[verdict].label, VERDICTS[verdict].tone)],
        ["Call", fileAndChannel],
        ["Screened", (alert) => dayAndTime(alert.time)],
        ["Evidence", (alert) => odds(alert.llr), "figure"],
        ["Changes", (alert) => button("Put back", () => putBack(alert), { class: "quiet" }), "actions"],
      ],
      review.alerts,
    ),
  ];
}
