/** @typedef {Int16Array<ArrayBuffer>} Samples */

/** @type {Record<string, string>} */
const PROBLEMS = {
  NotAllowedError:
    "The browser was not allowed to use the microphone. Allow it with the icon beside the address, and try again. Or use a file.",
  NotFoundError: "No microphone was found. Plug one in and try again, or use a file.",
  NotReadableError: "The microphone could not be started. Another program may be using it.",
};

/** @returns {Promise<MediaStream>} */
async function askForStream() {
  if (!navigator.mediaDevices) {
    throw new Error(
      "Browsers give the microphone only to an https address, or to localhost. You can still use a file.",
    );
  }
  // The browser's clean-up for calls changes the very things that tell voices apart.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  return navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
    throw new Error(PROBLEMS[error.name] ?? `The microphone could not be started: ${error.message}`);
  });
}

/**
 * Delivers mono blocks until `signal` aborts, which releases the microphone.
 * @param {AbortSignal} signal
 * @param {(block: Samples) => void} onBlock
 * @param {(error: Error) => void} onLost
 * @returns {Promise<number>} The sample rate.
 */
export async function openMicrophone(signal, onBlock, onLost) {
  const stream = await askForStream();
  const context = new AudioContext();
  const release = () => {
    for (const track of stream.getTracks()) track.stop();
    context.close();
  };
  // The user may have left while the browser was asking.
  if (signal.aborted) release();
  signal.throwIfAborted();
  signal.addEventListener("abort", release);
  stream.getTracks()[0].addEventListener("ended", () => onLost(new Error("The microphone was disconnected.")));

  await context.audioWorklet.addModule("capture-worklet.js");
  const capture = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
  capture.port.onmessage = (event) => signal.aborted || onBlock(event.data);
  // The node's output is silent, but some browsers run only what leads to the speakers.
  context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
  await context.resume();
  return context.sampleRate;
}
