import { el, fill } from "./dom.js";
import { errorNotice } from "./messages.js";

/** @import { Child } from "./dom.js" */

/** A place on a page that shows the progress of some work, then its result or its error. The latest work wins. */
export class Outlet {
  #turn = 0;

  /** @param {{announce?: boolean}} [options] Whether a screen reader reads out what arrives. */
  constructor({ announce = false } = {}) {
    this.element = el("div", { class: "outlet stack", "aria-live": announce && "polite" });
  }

  /**
   * @param {...Child} children
   * @returns {void}
   */
  show(...children) {
    this.#turn++;
    this.element.removeAttribute("aria-busy");
    fill(this.element, ...children);
  }

  /**
   * @param {string} progress What to say meanwhile; if empty, the old content stays until the new is here.
   * @param {() => Promise<Child[]>} work
   * @returns {Promise<void>}
   */
  async load(progress, work) {
    if (progress) this.show(el("p", { class: "progress" }, progress));
    else this.element.setAttribute("aria-busy", "true");
    const turn = ++this.#turn;
    const content = await work().catch((error) => [errorNotice(error, () => this.load(progress, work))]);
    if (turn === this.#turn) this.show(...content);
  }
}

/**
 * @param {() => Promise<Child[]>} work
 * @returns {HTMLElement} An element that fills itself in.
 */
export function loaded(work) {
  const outlet = new Outlet();
  outlet.load("Loading…", work);
  return outlet.element;
}
