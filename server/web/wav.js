/** @import { Samples } from "./microphone.js" */

export const WAV_HEADER_BYTES = 44;

/**
 * @param {Samples[]} blocks Mono.
 * @param {number} rate
 * @param {string} name
 * @returns {File}
 */
export function wavFile(blocks, rate, name) {
  const dataBytes = blocks.reduce((sum, block) => sum + block.byteLength, 0);
  const format = new DataView(new ArrayBuffer(16));
  format.setUint16(0, 1, true); // PCM
  format.setUint16(2, 1, true); // channels
  format.setUint32(4, rate, true);
  format.setUint32(8, 2 * rate, true); // bytes a second
  format.setUint16(12, 2, true); // bytes a sample
  format.setUint16(14, 16, true); // bits a sample
  const size = (/** @type {number} */ value) => Uint32Array.of(value);
  const header = [
    "RIFF",
    size(WAV_HEADER_BYTES - 8 + dataBytes),
    "WAVE",
    "fmt ",
    size(16),
    format,
    "data",
    size(dataBytes),
  ];
  return new File([...header, ...blocks], name, { type: "audio/wav" });
}
