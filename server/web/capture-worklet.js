// Runs on the audio thread, and hands the microphone's samples to the page in 16-bit blocks.

// TypeScript's DOM library lacks the worklet's globals.
/**
 * @typedef {object} WorkletScope
 * @property {number} sampleRate
 * @property {new () => {port: MessagePort}} AudioWorkletProcessor
 * @property {(name: string, processor: unknown) => void} registerProcessor
 */
const scope = /** @type {WorkletScope} */ (/** @type {unknown} */ (globalThis));

const BLOCK_SAMPLES = Math.round(scope.sampleRate / 20);

class Capture extends scope.AudioWorkletProcessor {
  #block = new Int16Array(BLOCK_SAMPLES);
  #filled = 0;

  /**
   * @param {Float32Array[][]} inputs
   * @returns {boolean}
   */
  process(inputs) {
    for (const sample of inputs[0][0] ?? []) {
      this.#block[this.#filled++] = Math.round(32767 * Math.max(-1, Math.min(1, sample)));
      if (this.#filled === BLOCK_SAMPLES) {
        this.port.postMessage(this.#block);
        this.#filled = 0;
      }
    }
    return true;
  }
}

scope.registerProcessor("capture", Capture);

export {};
