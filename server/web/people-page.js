// Who is enrolled, and who should enroll again.
import { pageAddress, rememberQuery } from "./address.js";
import { get } from "./api.js";
import { linkButton, personLink } from "./controls.js";
import { el, setText } from "./dom.js";
import { enrollForm } from "./enroll-page.js";
import { falseAccept } from "./false-accept.js";
import { count, number, speechAndWords } from "./format.js";
import { emptyState, pageHeader, tabs } from "./layout.js";
import { loaded } from "./outlet.js";
import { longTable, pagedTable } from "./table.js";

/** @import { Child } from "./dom.js" */
/** @import { Column } from "./table.js" */
/** @import { DueList, Enrolled, Roster, Visit } from "./types.js" */

const TYPING_PAUSE_MS = 200;

/** @type {Column<Enrolled>[]} */
const COLUMNS = [
  ["Name", (person) => personLink(person.speaker)],
  ["Recordings", (person) => number(person.recordings), "figure"],
  ["Enrolled with", speechAndWords, "figure"],
];

/**
 * @param {"people" | "due"} page
 * @param {Roster} roster
 * @returns {Child[]}
 */
function header(page, { total, model }) {
  return [
    pageHeader(
      "People",
      `${count(total, "person", "people")} enrolled${model ? `, with the ${model} model` : ""}.`,
      linkButton("Add a person", pageAddress("enroll"), "primary", "plus"),
    ),
    tabs("People", { people: "Everyone", due: "Due for renewal" }, page),
  ];
}

/**
 * @param {Visit} visit
 * @returns {Promise<Child[]>}
 */
export async function peoplePage({ query, left }) {
  /** @type {Roster} */
  const everyone = await get("speakers", { limit: 1 });
  if (!everyone.total) {
    const lead = "Give a name and a few seconds of speech, and Earmark will know that voice.";
    return [pageHeader("Teach Earmark a voice", lead), enrollForm("", left)];
  }

  const search = el("input", {
    type: "search",
    value: query.get("search"),
    placeholder: "Search by name",
    "aria-label": "Search by name",
  });
  const found = el("p", { class: "unseen", role: "status" });
  const list = pagedTable(
    "People",
    COLUMNS,
    async (page) => {
      const wanted = search.value.trim();
      if (!left.aborted) rememberQuery({ search: wanted, offset: page.offset || null });
      /** @type {Roster} */
      const roster = await get("speakers", { search: wanted, ...page });
      setText(found, wanted && `${count(roster.total, "person", "people")} found`);
      return { rows: roster.speakers, total: roster.total };
    },
    () => emptyState("people", "No one by that name", "Try a shorter part of it."),
  );
  let timer = 0;
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => list.show(), TYPING_PAUSE_MS);
  });
  await list.show(Math.max(0, Math.floor(Number(query.get("offset")))) || 0);
  return [...header("people", everyone), el("search", {}, search, found), list.element];
}

/** @returns {Promise<Child[]>} */
async function dueList() {
  /** @type {DueList} */
  const { speakers } = await get("speakers/due", { false_accept: falseAccept() });
  if (!speakers.length) {
    return [
      emptyState(
        "check",
        "No one is due",
        "Voices change with the years. People who should enroll again are listed here.",
      ),
    ];
  }
  return [
    longTable(
      "Due for renewal",
      [
        ["Name", (due) => personLink(due.speaker)],
        ["Why", (due) => due.reasons.map(({ reason }) => reason).join("; ")],
        ["Renew", (due) => linkButton("Enroll again", pageAddress("enroll", { name: due.speaker })), "actions"],
      ],
      speakers,
    ),
  ];
}

/** @returns {Promise<Child[]>} */
export async function duePage() {
  return [...header("due", await get("speakers", { limit: 1 })), loaded(dueList)];
}
