import { mostFileBytes } from "./api.js";
import { clip } from "./clip.js";
import { el, fill, setText } from "./dom.js";
import { duration } from "./format.js";
import { stack } from "./layout.js";
import { toast } from "./messages.js";
import { microphoneControl } from "./microphone-control.js";
import { WAV_HEADER_BYTES, wavFile } from "./wav.js";

/** @import { Samples } from "./microphone.js" */
/** @import { Live } from "./types.js" */

const QUIET_SECONDS = 5;
// A forgotten recorder must not fill the memory.
const MOST_SECONDS = 300;

/**
 * @param {Live} live
 * @returns {string}
 */
function advice(live) {
  if (live.enough) return "Enough speech";
  if (!live.speech_seconds && live.seconds > QUIET_SECONDS) return "No speech heard yet. Is the microphone muted?";
  return "Keep talking…";
}

/**
 * Records from the microphone, while the server says whether it has heard enough.
 * @param {AbortSignal} left
 * @param {(recording: File) => void} [onRecorded] Takes the recording; else it is shown here, to be heard.
 * @returns {{element: HTMLElement, finish: () => File | undefined}} `finish` stops, and gives the latest recording.
 */
export function recorder(left, onRecorded) {
  /** @type {Samples[]} */
  let blocks = [];
  let rate = 0;
  let enough = false;
  /** @type {File | undefined} */
  let recording;
  const state = el("b", { role: "status" });
  const heard = el("span", { class: "faint" });
  const status = el("p", { class: "enough" }, state, heard);
  const preview = el("div", { class: "outlet" });

  const control = microphoneControl("Record", left, () => ({ identify: false }), {
    onOpen(sampleRate) {
      rate = sampleRate;
      enough = false;
      fill(preview);
    },
    onBlock(block) {
      blocks.push(block);
      const nextBytes = (blocks.length + 1) * block.byteLength;
      if (nextBytes + WAV_HEADER_BYTES > mostFileBytes() || (rate && nextBytes / 2 / rate > MOST_SECONDS)) {
        control.stop();
        toast("The recording reached its longest, and was stopped.");
      }
    },
    onAnswer(live) {
      enough = live.enough;
      status.classList.toggle("good", enough);
      status.style.setProperty("--heard", `${(100 * live.speech_seconds) / live.enough_seconds}%`);
      setText(state, advice(live));
      setText(heard, `${duration(live.speech_seconds)} of speech`);
    },
    onEnd() {
      if (!blocks.length || left.aborted) return;
      const file = wavFile(blocks, rate, "microphone.wav");
      blocks = [];
      recording = file;
      if (!enough) setText(state, "Short: a longer recording would do better");
      if (onRecorded) {
        setText(state, "");
        setText(heard, "");
        status.classList.remove("good");
        onRecorded(file);
      } else fill(preview, clip("the recording", async () => file).element);
    },
  });

  return {
    element: stack(control.element, status, preview),
    finish() {
      control.stop();
      return recording;
    },
  };
}
