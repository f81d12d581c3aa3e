// Progress, errors and confirmations.
import { Refusal } from "./api.js";
import { button } from "./controls.js";
import { byId, el, fill } from "./dom.js";
import { sentence } from "./format.js";

/** @import { Child } from "./dom.js" */
/** @import { Failure } from "./types.js" */

const TOAST_MS = 6000;

/**
 * @param {"good" | "warn" | "bad"} tone
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function notice(tone, ...children) {
  return el("div", { class: `notice ${tone}` }, ...children);
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {unknown} error
 * @param {() => unknown} [retry] Offered where the same request may yet succeed.
 * @returns {HTMLElement}
 */
export function errorNotice(error, retry) {
  const refusal = error instanceof Refusal ? error : undefined;
  const element = notice(
    refusal?.busy ? "warn" : "bad",
    el("p", {}, refusal?.busy ? "Earmark is busy just now. Try again in a moment." : messageOf(error)),
    retry && refusal?.worthRetrying && button("Try again", retry),
  );
  element.setAttribute("role", "alert");
  return element;
}

/**
 * @param {Failure[]} failures
 * @returns {Child}
 */
export function failureNotice(failures) {
  const items = failures.map(({ file, error }) =>
    el("li", {}, sentence(error.includes(file) ? error : `${file}: ${error}`)),
  );
  return items.length > 0 && notice("bad", el("ul", {}, ...items));
}

/**
 * @param {string} message
 * @returns {boolean} Whether the server says that `force` would get past this refusal.
 */
export function mentionsForce(message) {
  return /\bforce\b/.test(message);
}

let toastTimer = 0;

/**
 * @param {string} text
 * @returns {void}
 */
export function toast(text) {
  fill(byId("toast"), el("p", {}, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), TOAST_MS);
}
