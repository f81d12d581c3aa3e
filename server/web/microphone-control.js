import { button } from "./controls.js";
import { el, fill } from "./dom.js";
import { icon } from "./icons.js";
import { stack } from "./layout.js";
import { levelMeter } from "./level-meter.js";
import { streamMicrophone } from "./live-stream.js";
import { errorNotice } from "./messages.js";
import { Outlet } from "./outlet.js";

/** @import { Query } from "./address.js" */
/** @import { Listener } from "./live-stream.js" */

/** @type {AbortController | undefined} */
let latestStream;

/**
 * A button that starts and stops the microphone, its level meter, and its errors. Only one runs at a time.
 * @param {string} label
 * @param {AbortSignal} left Aborts when the user leaves the page.
 * @param {() => Query} options For /live/open.
 * @param {Partial<Listener> & {onEnd?: () => void}} listener
 * @returns {{element: HTMLElement, stop: () => void, restart: () => void}} `restart` applies new options.
 */
export function microphoneControl(label, left, options, listener) {
  const meter = levelMeter();
  const problem = new Outlet();
  /** @type {AbortController | undefined} */
  let running;
  const stop = () => running?.abort();
  const toggle = button(label, () => (running ? stop() : start()), { class: "primary record" }, "microphone");

  /** @returns {void} */
  function end() {
    running = undefined;
    toggle.classList.remove("on");
    fill(toggle, icon("microphone"), label);
    meter.clear();
    problem.show();
    listener.onEnd?.();
  }

  /** @returns {Promise<void>} */
  async function start() {
    if (running) return;
    latestStream?.abort();
    const stream = new AbortController();
    latestStream = running = stream;
    stream.signal.addEventListener("abort", end);
    toggle.classList.add("on");
    fill(toggle, icon("stop"), "Stop");
    problem.show(el("p", { class: "progress" }, "Waiting for the microphone. If the browser asks, choose Allow."));
    try {
      await streamMicrophone(options(), stream.signal, {
        onOpen(rate) {
          problem.show();
          listener.onOpen?.(rate);
        },
        onBlock(block) {
          meter.add(block);
          listener.onBlock?.(block);
        },
        onAnswer: (live) => listener.onAnswer?.(live),
      });
    } catch (error) {
      stream.abort();
      problem.show(errorNotice(error, start));
    }
  }

  /** @returns {void} */
  function restart() {
    if (!running) return;
    stop();
    start();
  }

  left.addEventListener("abort", stop);
  return { element: stack(el("div", { class: "microphone" }, toggle, meter.element), problem.element), stop, restart };
}
