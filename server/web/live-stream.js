// Streams the microphone to the server.
import { post, Refusal } from "./api.js";
import { openMicrophone } from "./microphone.js";
import { stopPlayback } from "./playback.js";

/** @import { Query } from "./address.js" */
/** @import { Samples } from "./microphone.js" */
/** @import { Live } from "./types.js" */

// Blocks last a twentieth of a second.
const FEWEST_BLOCKS = 5;
const MOST_BLOCKS = 40;
const MOST_WAITING_BLOCKS = 400;
const BUSY_PAUSE_MS = 500;

/**
 * @typedef {object} Listener
 * @property {(rate: number) => void} onOpen
 * @property {(block: Samples) => void} onBlock
 * @property {(live: Live) => void} onAnswer
 */

/**
 * Runs until `stop` aborts, or fails. Either way the microphone is released and the server's stream closed.
 * @param {Query} options For /live/open.
 * @param {AbortSignal} stop
 * @param {Listener} listener
 * @returns {Promise<void>}
 */
export async function streamMicrophone(options, stop, listener) {
  const finished = new AbortController();
  const signal = AbortSignal.any([stop, finished.signal]);
  /** @type {Samples[]} */
  const waiting = [];
  let wake = () => {};
  signal.addEventListener("abort", () => wake());

  /**
   * @param {Samples} block
   * @returns {void}
   */
  function onBlock(block) {
    waiting.push(block);
    listener.onBlock(block);
    if (waiting.length > MOST_WAITING_BLOCKS) finished.abort(new Error("Earmark is too busy to keep up. Try again."));
    if (waiting.length >= FEWEST_BLOCKS) wake();
  }

  /**
   * Sends what has gathered, so that a slow answer makes the next piece longer and no sound is lost.
   * @param {string | undefined} session
   * @returns {Promise<void>}
   */
  async function feed(session) {
    const piece = waiting.slice(0, MOST_BLOCKS);
    try {
      /** @type {Live} */
      const live = await post("live/feed", { session }, new Blob(piece, { type: "application/octet-stream" }));
      waiting.splice(0, piece.length);
      if (!signal.aborted) listener.onAnswer(live);
    } catch (error) {
      if (!(error instanceof Refusal && error.busy)) throw error;
      await new Promise((resolve) => setTimeout(resolve, BUSY_PAUSE_MS));
    }
  }

  /** @type {string | undefined} */
  let session;
  try {
    stopPlayback();
    const rate = await openMicrophone(signal, onBlock, (error) => finished.abort(error));
    listener.onOpen(rate);
    /** @type {Live} */
    const opened = await post("live/open", { ...options, rate });
    session = opened.id;
    if (!signal.aborted) listener.onAnswer(opened);
    while (!signal.aborted) {
      if (waiting.length >= FEWEST_BLOCKS) await feed(session);
      else {
        await new Promise((resolve) => {
          wake = () => resolve(undefined);
        });
      }
    }
    finished.signal.throwIfAborted();
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    finished.abort();
    // If this fails, the server ends the silent stream by itself.
    if (session) await post("live/close", { session }).catch(() => {});
  }
}
