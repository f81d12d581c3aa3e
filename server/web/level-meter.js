import { el } from "./dom.js";

/** @import { Samples } from "./microphone.js" */

const BARS = 48;
const RANGE_DB = 60;

/**
 * The last few seconds of loudness, moving to the left.
 * @returns {{element: HTMLElement, add: (block: Samples) => void, clear: () => void}}
 */
export function levelMeter() {
  const bars = Array.from({ length: BARS }, () => el("i"));
  const element = el(
    "div",
    { class: "level", role: "meter", "aria-label": "Microphone level", "aria-valuenow": 0 },
    ...bars,
  );

  /**
   * @param {number} level From 0 to 1.
   * @param {boolean} clipped
   * @returns {void}
   */
  function push(level, clipped) {
    const bar = /** @type {HTMLElement} */ (element.firstElementChild);
    bar.style.height = `${100 * level * level}%`;
    bar.classList.toggle("clipped", clipped);
    element.append(bar);
    element.setAttribute("aria-valuenow", (100 * level).toFixed());
  }

  return {
    element,
    add(block) {
      const peak = block.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1) / 32767;
      push(Math.max(0, 1 + (20 * Math.log10(peak)) / RANGE_DB), peak >= 1);
    },
    clear() {
      for (const _ of bars) push(0, false);
    },
  };
}
