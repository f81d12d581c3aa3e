// One sound at a time, for the whole app.
import { messageOf, toast } from "./messages.js";

/**
 * @typedef {object} Cue
 * @property {() => Promise<Blob>} sound
 * @property {number} [start] In seconds.
 * @property {number} [end]
 * @property {(seconds: number) => void} [onTime]
 * @property {() => void} onStop Called once, however the sound ends.
 */

const audio = new Audio();

/** @type {Cue | undefined} */
let current;

/** @returns {void} */
export function stopPlayback() {
  const stopped = current;
  current = undefined;
  if (audio.src) {
    URL.revokeObjectURL(audio.src);
    audio.removeAttribute("src");
    audio.load();
  }
  stopped?.onStop();
}

/**
 * @param {Cue} cue
 * @returns {void}
 */
function follow(cue) {
  if (cue !== current) return;
  cue.onTime?.(audio.currentTime);
  requestAnimationFrame(() => follow(cue));
  stopAtEnd();
}

/** @returns {void} */
function stopAtEnd() {
  if (audio.src && (audio.ended || audio.currentTime >= (current?.end ?? Number.POSITIVE_INFINITY))) stopPlayback();
}

// A hidden tab draws no frames.
audio.addEventListener("timeupdate", stopAtEnd);

/**
 * @param {Cue} cue
 * @returns {Promise<void>}
 */
export async function play(cue) {
  stopPlayback();
  current = cue;
  try {
    const sound = await cue.sound();
    if (cue !== current) return;
    audio.src = URL.createObjectURL(sound);
    audio.currentTime = cue.start ?? 0;
    await audio.play();
    follow(cue);
  } catch (error) {
    if (cue !== current) return;
    stopPlayback();
    const unplayable = error instanceof DOMException && error.name === "NotSupportedError";
    toast(unplayable ? "This browser cannot play that kind of file." : messageOf(error));
  }
}
