import { pageAddress } from "./address.js";
import { answerCard } from "./answer.js";
import { get, getBlob, post } from "./api.js";
import { playButton } from "./clip.js";
import { button, linkButton, personLink } from "./controls.js";
import { el } from "./dom.js";
import { dropZone } from "./drop-zone.js";
import { falseAccept } from "./false-accept.js";
import { count, decimal, number, odds, speechAndWords } from "./format.js";
import { badge, card, columns, note, pageHeader, row } from "./layout.js";
import { notice } from "./messages.js";
import { loaded, Outlet } from "./outlet.js";
import { forget, forgetRecording, merge, rename, setBirthYear, setDate, undoRenewals } from "./person-changes.js";
import { table } from "./table.js";

/** @import { Child } from "./dom.js" */
/** @import { Person, Prediction, Recording, Visit } from "./types.js" */

/**
 * @param {Person} person
 * @param {Recording} recording
 * @returns {HTMLElement}
 */
function recordingTitle(person, recording) {
  const sound = () => getBlob("speakers/audio", { name: person.speaker, recording: recording.id });
  return el(
    "div",
    { class: "recording" },
    recording.audio_kept && playButton(recording.file, () => ({ sound, onStop() {} })).element,
    el("span", { title: recording.file }, recording.file.split("/").at(-1)),
    recording.renewal && badge("Renewal"),
    !recording.audio_kept && recording.seconds > 0 && badge("Speech not kept"),
  );
}

/**
 * @param {Person} person
 * @returns {HTMLElement}
 */
function recordings(person) {
  const actions = (/** @type {Recording} */ one) =>
    row(
      button("Set date", () => setDate(person, one), { class: "quiet", "aria-label": `Set date of ${one.file}` }),
      button("Remove", () => forgetRecording(person, one), { class: "quiet", "aria-label": `Remove ${one.file}` }),
    );
  return card(
    "Recordings",
    table(
      "Recordings",
      [
        ["Recording", (one) => recordingTitle(person, one)],
        ["Recorded", (one) => one.date ?? "–"],
        ["Added", (one) => one.added.slice(0, 10)],
        ["Holds", speechAndWords],
        ["Changes", actions, "actions"],
      ],
      person.recordings,
    ),
  );
}

/**
 * @param {Person} person
 * @returns {HTMLElement}
 */
function timeline({ timeline: years, born }) {
  if (!years.length) return card("Timeline", note("Give the recordings dates to follow this voice over the years."));
  const items = years.map((year) => {
    const events = [
      year.recordings && `${count(year.recordings, "recording")} enrolled`,
      year.renewals && count(year.renewals, "renewal"),
      year.matches && count(year.matches, "match", "matches"),
    ];
    return el(
      "li",
      {},
      el("b", {}, String(year.year)),
      born !== null && year.age !== null && el("span", { class: "faint" }, ` age ${number(year.age)}`),
      el("p", {}, events.filter(Boolean).join(", ")),
      year.mean_llr !== null && note(`Typical evidence: ${odds(year.mean_llr)}`),
    );
  });
  return card("Timeline", el("ol", { class: "years" }, ...items));
}

/**
 * @param {string} label
 * @param {number} value From 0 to 1.
 * @param {boolean} difficult
 * @returns {HTMLElement}
 */
function gauge(label, value, difficult) {
  const bar = el("i");
  bar.style.width = `${100 * value}%`;
  return el(
    "div",
    { class: difficult ? "gauge warn" : "gauge" },
    el("p", {}, label, " ", difficult && badge("Difficult", "warn")),
    el("b", {}, decimal(value)),
    el("div", {}, bar),
  );
}

/**
 * @param {string} name
 * @returns {Promise<Child[]>}
 */
async function difficulty(name) {
  /** @type {{speakers: Prediction[]}} */
  const { speakers } = await get("speakers/difficulty", { name, false_accept: falseAccept() });
  const [one] = speakers;
  if (!one) return [note("There is no prediction for this person.")];
  const nearest = one.nearest.map(({ speaker, confused }) =>
    el("span", {}, personLink(speaker), " ", confused && badge("May be confused", "warn")),
  );
  return [
    gauge("Being rejected as themselves", one.as_target, one.difficult_as_target),
    gauge("Being taken for others", one.as_impostor, one.difficult_as_impostor),
    note("A prediction from 0 to 1; higher is harder."),
    nearest.length > 0 && row(el("span", { class: "faint" }, "Nearest voices"), ...nearest),
    ...one.warnings.map((warning) => notice("warn", el("p", {}, warning))),
  ];
}

/**
 * @param {string} name
 * @returns {HTMLElement}
 */
function verification(name) {
  const answer = new Outlet({ announce: true });
  const zone = dropZone(
    { label: "Drop or choose a recording", hint: "It is checked against this person alone" },
    (file) =>
      answer.load("Listening…", async () => [
        answerCard(await post("verify", { name, false_accept: falseAccept() }, { file }), file[0].name),
      ]),
  );
  return card("Is this them?", zone, answer.element);
}

/**
 * @param {Visit} visit
 * @returns {Promise<Child[]>}
 */
export async function personPage({ query }) {
  /** @type {Person} */
  const person = await get("speakers/show", { name: query.get("name") });
  const name = person.speaker;
  const born = person.born === null ? "" : ` Born in ${person.born}.`;
  const reasons = person.due.map(({ reason }) => reason).join(", and ");
  return [
    pageHeader(
      name,
      `${count(person.recordings.length, "recording")}, with ${speechAndWords(person)}.${born}`,
      linkButton("Add a recording", pageAddress("enroll", { name }), "primary", "plus"),
      button("Rename", () => rename(person)),
      button("Forget", () => forget(person), { class: "risky" }),
    ),
    reasons && notice("warn", el("p", {}, el("b", {}, "Due for renewal: "), `${name} ${reasons}.`)),
    recordings(person),
    columns(
      timeline(person),
      card(
        "Difficulty",
        person.seconds > 0 ? loaded(() => difficulty(name)) : note("It is predicted from speech, and there is none."),
      ),
    ),
    verification(name),
    row(
      linkButton("See in the log", pageAddress("log", { name })),
      button("Set year of birth", () => setBirthYear(person)),
      button("Merge into someone", () => merge(person)),
      person.recordings.some((one) => one.renewal) && button("Undo renewals", () => undoRenewals(person)),
    ),
  ];
}
