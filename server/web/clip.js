// Controls that play a sound.
import { button } from "./controls.js";
import { drawing, el, fill } from "./dom.js";
import { position } from "./format.js";
import { icon } from "./icons.js";
import { play, stopPlayback } from "./playback.js";

/** @import { Cue } from "./playback.js" */

const BARS = 80;
// A sound is decoded whole to be drawn, so a larger one gets a flat line.
const MOST_DRAWN_BYTES = 30e6;

/**
 * @param {string} label What it plays.
 * @param {() => Cue} cue
 * @returns {{element: HTMLButtonElement, start: (part?: {start: number, end: number}) => void}}
 */
export function playButton(label, cue) {
  let playing = false;
  const element = button("", () => (playing ? stopPlayback() : start()), { class: "round play" });

  /**
   * @param {boolean} state
   * @returns {void}
   */
  function show(state) {
    playing = state;
    element.setAttribute("aria-label", `${playing ? "Stop" : "Play"} ${label}`);
    fill(element, icon(playing ? "stop" : "play"));
  }

  /**
   * @param {{start: number, end: number}} [part]
   * @returns {void}
   */
  function start(part) {
    const wanted = cue();
    const onStop = () => {
      show(false);
      wanted.onStop();
    };
    play({ ...wanted, ...part, onStop });
    show(true);
  }

  show(false);
  return { element, start };
}

/**
 * @param {Float32Array} samples
 * @returns {string} A path of upright bars, each as tall as its stretch is loud.
 */
function waveOutline(samples) {
  const step = Math.ceil(samples.length / BARS);
  const levels = Array.from({ length: BARS }, (_, bar) =>
    Math.sqrt(samples.subarray(bar * step, (bar + 1) * step).reduce((sum, value) => sum + value * value, 0)),
  );
  const loudest = Math.max(...levels) || 1;
  const heights = levels.map((level) => Math.max(0.06, level / loudest));
  return heights.map((height, bar) => `M${bar + 0.5} ${(1 - height) / 2}v${height}`).join("");
}

/**
 * A play button beside a waveform that can be clicked, or stepped through with the arrow keys.
 * @param {string} label
 * @param {() => Promise<Blob>} fetchSound
 * @returns {{element: HTMLElement, button: HTMLButtonElement}}
 */
export function clip(label, fetchSound) {
  /** @type {Promise<Blob> | undefined} */
  let fetched;
  const sound = () => {
    fetched ??= fetchSound().catch((error) => {
      fetched = undefined;
      throw error;
    });
    return fetched;
  };
  const slider = el("input", {
    type: "range",
    max: 0,
    value: 0,
    step: "any",
    disabled: true,
    "aria-label": `Place in ${label}`,
  });
  const picture = el("div");
  const wave = el("div", { class: "wave" }, picture, slider);
  const length = el("small");
  let playing = false;

  /**
   * @param {number} seconds
   * @returns {void}
   */
  function moveTo(seconds) {
    slider.valueAsNumber = seconds;
    slider.setAttribute("aria-valuetext", position(seconds));
    wave.style.setProperty("--played", `${(100 * seconds) / (Number(slider.max) || Number.POSITIVE_INFINITY)}%`);
  }

  /**
   * @param {Float32Array} samples
   * @returns {void}
   */
  function draw(samples) {
    const outline = waveOutline(samples);
    const layer = (/** @type {string} */ name) =>
      drawing(`0 0 ${BARS} 1`, outline, { class: name, preserveAspectRatio: "none" });
    fill(picture, layer("ahead"), layer("played"));
  }

  /** @returns {Promise<void>} */
  async function measure() {
    const blob = await sound();
    if (blob.size > MOST_DRAWN_BYTES) return;
    const decoded = await new OfflineAudioContext(1, 1, 8000).decodeAudioData(await blob.arrayBuffer());
    draw(decoded.getChannelData(0));
    slider.max = String(decoded.duration);
    slider.disabled = false;
    length.textContent = position(Math.round(decoded.duration));
  }

  const control = playButton(label, () => ({
    sound,
    start: slider.valueAsNumber,
    onTime: (seconds) => {
      playing = true;
      moveTo(seconds);
    },
    onStop: () => {
      if (playing) moveTo(0);
      playing = false;
    },
  }));
  slider.addEventListener("input", () => {
    playing = false;
    stopPlayback();
    moveTo(slider.valueAsNumber);
  });
  slider.addEventListener("change", () => control.start());
  draw(new Float32Array());
  // The flat line stays; pressing Play then says what is wrong.
  measure().catch(() => {});
  return { element: el("div", { class: "clip" }, control.element, wave, length), button: control.element };
}
