// One alert: its two clips, its figures, and the buttons that judge it.
import { getBlob } from "./api.js";
import { clip } from "./clip.js";
import { button, personLink } from "./controls.js";
import { el } from "./dom.js";
import { dayAndTime, decimal, fileAndChannel, number, odds, position } from "./format.js";
import { badge, facts, note, row } from "./layout.js";

/** @import { Alert, Verdict } from "./types.js" */

export const VERDICTS = /** @type {const} */ ({
  same: { label: "Same person", key: "S", icon: "check", tone: "good" },
  different: { label: "Different", key: "D", icon: "cross", tone: "bad" },
  unsure: { label: "Unsure", key: "U", icon: "question", tone: "warn" },
});

/**
 * @param {HTMLButtonElement} control
 * @param {string} key
 * @param {HTMLElement} [label] Where the key is shown.
 * @returns {HTMLButtonElement}
 */
function withKey(control, key, label = control) {
  control.setAttribute("aria-keyshortcuts", key);
  label.append(el("kbd", { "aria-hidden": "true" }, key));
  return control;
}

/**
 * @param {Alert} alert
 * @param {"call" | "enrolled"} side
 * @returns {{element: HTMLElement, button: HTMLButtonElement}}
 */
function alertClip(alert, side) {
  const isCall = side === "call";
  const player = clip(isCall ? "the call" : "the enrolled voice", () =>
    getBlob("review/audio", { id: alert.id, side }),
  );
  const title = el("b", {}, isCall ? "The call" : "The enrolled voice");
  withKey(player.button, isCall ? "1" : "2", title);
  const source = isCall && el("small", {}, `${fileAndChannel(alert)}, from ${position(alert.start)}`);
  return { element: el("div", { class: "chosen" }, row(title, source), player.element), button: player.button };
}

/**
 * @param {Alert} alert
 * @param {{judge: (verdict: Verdict) => void, previous?: () => void, next?: () => void}} actions
 * @returns {{element: HTMLElement, playCall: () => void}}
 */
export function alertCard(alert, { judge, previous, next }) {
  const call = alertClip(alert, "call");
  const verdicts = /** @type {Verdict[]} */ (Object.keys(VERDICTS)).map((verdict) => {
    const { label, key, icon, tone } = VERDICTS[verdict];
    return withKey(
      button(label, () => judge(verdict), { class: tone }, icon),
      key,
    );
  });
  const element = el(
    "section",
    { class: "card stack" },
    el(
      "div",
      { class: "row spread" },
      el("h2", { class: "question" }, "Is this ", personLink(alert.speaker), "?"),
      row(
        withKey(
          button("Previous", () => previous?.(), { class: "quiet", disabled: !previous }),
          "K",
        ),
        withKey(
          button("Skip", () => next?.(), { class: "quiet", disabled: !next }),
          "J",
        ),
      ),
    ),
    alert.difficult && note(badge("Difficult voice", "warn"), " Strangers come nearer to this person than to most."),
    call.element,
    alert.enrolled_audio
      ? alertClip(alert, "enrolled").element
      : note("No speech of this person was kept to compare with."),
    el("div", { class: "verdicts", role: "group", "aria-label": "Verdict" }, ...verdicts),
    facts({
      Evidence: odds(alert.llr),
      "Rarity / threshold": `${decimal(alert.rarity)} / ${decimal(alert.threshold)}`,
      "Chance, by your verdicts": alert.chance !== null && `${number(100 * alert.chance)}%`,
      Screened: dayAndTime(alert.time),
    }),
  );
  return { element, playCall: () => call.button.click() };
}
