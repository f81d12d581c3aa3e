import { getBlob } from "./api.js";
import { button } from "./controls.js";
import { el } from "./dom.js";
import { messageOf, toast } from "./messages.js";

/** @import { Query } from "./address.js" */

// The browser gives no sign of when it has read the blob.
const KEEP_MS = 60_000;

/**
 * @param {Blob} content
 * @param {string} name
 * @returns {void}
 */
export function saveAs(content, name) {
  const address = URL.createObjectURL(content);
  el("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), KEEP_MS);
}

/**
 * Not a plain link, which could not carry the token.
 * @param {string} label
 * @param {string} name
 * @param {string} path
 * @param {() => Query} [query]
 * @returns {HTMLButtonElement}
 */
export function downloadButton(label, name, path, query = () => ({})) {
  /** @returns {Promise<void>} */
  async function download() {
    try {
      saveAs(await getBlob(path, query()), name);
    } catch (error) {
      toast(messageOf(error));
    }
  }
  return button(label, download, {}, "download");
}
