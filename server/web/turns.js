// Who speaks when: a lane for each voice, whose turns play when clicked.
import { playButton } from "./clip.js";
import { button } from "./controls.js";
import { el } from "./dom.js";
import { position } from "./format.js";
import { note } from "./layout.js";

/** @import { Identity, Turn } from "./types.js" */

const COLORS = 6;
const TICKS = [0, 0.25, 0.5, 0.75, 1];

/**
 * @param {Identity} identity
 * @returns {string}
 */
function voiceName({ speaker, voice, channel, decision }) {
  const name = speaker ?? `Voice ${voice} (${decision === "no_match" ? "stranger" : "cannot tell"})`;
  return channel ? `${name}, channel ${channel}` : name;
}

/**
 * Makes a lane one stop for Tab, however many turns it has; the arrow keys move along it.
 * @param {HTMLButtonElement[]} buttons
 * @returns {void}
 */
function linkByArrows(buttons) {
  buttons.forEach((one, index) => {
    one.tabIndex = index ? -1 : 0;
    one.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step) buttons[index + step]?.focus();
    });
  });
}

/**
 * @param {File} file
 * @param {Identity[]} voices
 * @param {Turn[]} turns
 * @returns {HTMLElement}
 */
export function turnsTimeline(file, voices, turns) {
  const length = turns.reduce((most, turn) => Math.max(most, turn.end), 0);
  const percent = (/** @type {number} */ seconds) => `${(100 * Math.min(seconds, length)) / length}%`;
  const element = el("div", { class: "turns", role: "group", "aria-label": "Who speaks when" });
  const cue = {
    sound: async () => file,
    onTime: (/** @type {number} */ seconds) => {
      element.classList.add("playing");
      element.style.setProperty("--played", percent(seconds));
    },
    onStop: () => element.classList.remove("playing"),
  };
  const control = playButton("the whole recording", () => cue);

  voices.forEach((identity, index) => {
    const name = voiceName(identity);
    const buttons = turns
      .filter((turn) => turn.voice === identity.voice && turn.channel === identity.channel)
      .map(({ start, end }) => {
        const label = `Play ${name}, ${position(start)} to ${position(end)}`;
        const turn = button("", () => control.start({ start, end }), { "aria-label": label, title: label });
        turn.style.left = percent(start);
        turn.style.width = percent(end - start);
        return turn;
      });
    linkByArrows(buttons);
    const lane = el("div", { class: "lane", role: "toolbar", "aria-label": name }, ...buttons);
    lane.style.setProperty("--voice", identity.speaker ? `var(--voice-${index % COLORS})` : "var(--stranger)");
    element.append(el("b", {}, name), lane);
  });
  element.append(
    el("div", { class: "row" }, control.element, note("Play all, or click a turn")),
    el("div", { class: "ticks", "aria-hidden": "true" }, ...TICKS.map((at) => el("small", {}, position(at * length)))),
  );
  return element;
}
