// Who was recognized and when.
import { pageAddress, rememberQuery } from "./address.js";
import { get, post } from "./api.js";
import { button, field, form, linkButton, personLink } from "./controls.js";
import { askToChange } from "./dialog.js";
import { el } from "./dom.js";
import { downloadButton } from "./download.js";
import { dayAndTime, decimal, number, odds, oneIn, timeOfDay } from "./format.js";
import { emptyState, note, pageHeader, tabs } from "./layout.js";
import { pagedTable } from "./table.js";

/** @import { Child } from "./dom.js" */
/** @import { Column } from "./table.js" */
/** @import { Log, LogDay, LogEntry, Visit } from "./types.js" */

const WAYS = { verify: "Verified", identify: "Identified", listen: "Heard live" };

/**
 * @param {string} main
 * @param {string} detail
 * @returns {HTMLElement}
 */
function twoLines(main, detail) {
  return el("span", { class: "two-lines" }, main, " ", el("small", {}, detail));
}

/**
 * @param {LogEntry} entry
 * @returns {string}
 */
function recordedEarlier({ time, recorded }) {
  return recorded && !time.startsWith(recorded) ? `recorded ${recorded}` : "";
}

/** @type {Column<LogEntry>[]} */
const ENTRY_COLUMNS = [
  ["Person", (entry) => personLink(entry.speaker)],
  ["Time", (entry) => twoLines(dayAndTime(entry.time), recordedEarlier(entry))],
  ["How", (entry) => twoLines(WAYS[entry.way], entry.file)],
  ["Evidence", (entry) => twoLines(odds(entry.llr), entry.model)],
  ["Rarity / threshold", (entry) => `${decimal(entry.rarity)} / ${decimal(entry.threshold)}`, "figure"],
  ["False accepts", (entry) => oneIn(entry.false_accept), "figure"],
];

/** @type {Column<LogDay>[]} */
const DAY_COLUMNS = [
  ["Person", (day) => personLink(day.speaker)],
  ["Day", (day) => day.date],
  ["First seen", (day) => timeOfDay(day.first)],
  ["Last seen", (day) => timeOfDay(day.last)],
  ["Times", (day) => number(day.times), "figure"],
];

/**
 * @param {() => unknown} onChanged
 * @returns {void}
 */
function clearLog(onChanged) {
  const before = el("input", { type: "date" });
  askToChange({
    title: "Clear the log?",
    content: [
      field("Only entries before", before, "Leave it empty to erase everyone's entries. This cannot be undone."),
    ],
    action: "Clear",
    destructive: true,
    change: () => post("log/clear", { before: before.value }),
    onChanged,
  });
}

/**
 * @param {boolean} filtered
 * @returns {HTMLElement}
 */
function nothingLogged(filtered) {
  if (filtered) return emptyState("clock", "Nothing fits these filters", "Give the name in full, or widen the dates.");
  const next = linkButton("Recognize someone", pageAddress("recognize"), "primary", "microphone");
  return emptyState("clock", "No one has been recognized yet", "Every match is noted here.", next);
}

/**
 * @template Row
 * @param {Visit} visit
 * @param {"log" | "days"} page
 * @param {Column<Row>[]} columns
 * @param {(log: Log) => Row[] | undefined} rowsOf
 * @returns {Promise<Child[]>}
 */
async function filteredLog({ query, left }, page, columns, rowsOf) {
  const days = page === "days";
  const name = el("input", { type: "search", value: query.get("name"), placeholder: "Everyone" });
  const from = el("input", { type: "date", value: query.get("from") });
  const to = el("input", { type: "date", value: query.get("to") });
  const filters = () => ({ name: name.value.trim(), from: from.value, to: to.value });
  const views = el("div");
  const list = pagedTable(
    "Log",
    columns,
    async (range) => {
      if (!left.aborted) rememberQuery(filters());
      views.replaceChildren(tabs("Log", { log: "Entries", days: "First and last seen" }, page, filters()));
      /** @type {Log} */
      const log = await get("log", { ...filters(), days, ...range });
      return { rows: rowsOf(log) ?? [], total: log.total };
    },
    () => nothingLogged(Object.values(filters()).some(Boolean)),
  );
  const refresh = () => list.show();
  await refresh();
  return [
    pageHeader(
      "Log",
      "Who was recognized and when, in the server's time.",
      downloadButton("Export CSV", `earmark-${page}.csv`, "log", () => ({ ...filters(), days, format: "csv" })),
      button("Clear", () => clearLog(refresh), { class: "risky" }),
    ),
    views,
    form(
      refresh,
      { class: "filters" },
      field("Person", name),
      field("From", from),
      field("To", to),
      el("button", {}, "Filter"),
    ),
    list.element,
    !days &&
      note(
        "Rarity is how far a score stands above strangers' scores, in standard deviations. A match needs the threshold.",
      ),
  ];
}

/**
 * @param {Visit} visit
 * @returns {Promise<Child[]>}
 */
export function logPage(visit) {
  return filteredLog(visit, "log", ENTRY_COLUMNS, (log) => log.entries);
}

/**
 * @param {Visit} visit
 * @returns {Promise<Child[]>}
 */
export function daysPage(visit) {
  return filteredLog(visit, "days", DAY_COLUMNS, (log) => log.days);
}
