import { button, form } from "./controls.js";
import { el, uniqueId } from "./dom.js";
import { toast } from "./messages.js";
import { Outlet } from "./outlet.js";

/** @import { Child } from "./dom.js" */
/** @import { Change } from "./types.js" */

/**
 * Asks before a change. A refusal is shown in the dialog, which stays open so that the user can mend it.
 * @param {object} question
 * @param {string} question.title
 * @param {Child[]} question.content
 * @param {string} question.action The label of the button that makes the change.
 * @param {boolean} [question.destructive]
 * @param {() => Promise<Change>} question.change
 * @param {() => unknown} question.onChanged
 * @returns {void}
 */
export function askToChange({ title, content, action, destructive = false, change, onChanged }) {
  const outlet = new Outlet();
  const heading = el("h2", { id: uniqueId() }, title);
  const dialog = el("dialog", { "aria-labelledby": heading.id });
  const left = new AbortController();

  /** @returns {Promise<Child[]>} */
  async function commit() {
    toast((await change()).summary);
    if (!left.signal.aborted) {
      dialog.close();
      onChanged();
    }
    return [];
  }

  const buttons = el(
    "div",
    { class: "row end" },
    button("Cancel", () => dialog.close()),
    el("button", { class: destructive ? "danger" : "primary" }, action),
  );
  dialog.append(
    form(() => outlet.load("Working…", commit), { class: "stack" }, heading, ...content, outlet.element, buttons),
  );
  dialog.addEventListener("close", () => dialog.remove());
  addEventListener(
    "hashchange",
    () => {
      left.abort();
      dialog.close();
    },
    { once: true },
  );
  document.body.append(dialog);
  dialog.showModal();
}
