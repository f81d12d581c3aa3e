// Choosing files, by dropping them or through the browser's picker.
import { button } from "./controls.js";
import { el, fill } from "./dom.js";
import { bytes, count } from "./format.js";
import { icon } from "./icons.js";
import { messageOf, toast } from "./messages.js";

/** @typedef {{label: string, hint?: string, multiple?: boolean}} Wanted */

const MOST_LISTED = 6;

/**
 * @param {File} file
 * @returns {boolean} Whether it holds words, and so has no sound to play or to split into turns.
 */
export function isText(file) {
  return /\.(txt|ctm)$/i.test(file.name) || file.type.startsWith("text/");
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    return [await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files.flat();
    for (const child of batch) if (!child.name.startsWith(".")) files.push(await filesUnder(child));
  }
}

/**
 * @param {DataTransfer} transfer
 * @returns {Promise<File[]>}
 */
async function droppedFiles(transfer) {
  const found = Array.from(transfer.items, (item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : [item.getAsFile() ?? []].flat();
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {Wanted} wanted
 * @param {(files: File[]) => unknown} onFiles
 * @returns {HTMLElement}
 */
export function dropZone({ label, hint, multiple = false }, onFiles) {
  const input = el("input", { type: "file", class: "unseen", multiple, "aria-label": label });
  const zone = el(
    "label",
    { class: "drop-zone" },
    input,
    icon("upload"),
    el("b", {}, label),
    hint && el("small", {}, hint),
  );

  /**
   * @param {File[]} files
   * @returns {void}
   */
  function take(files) {
    if (files.length > 1 && !multiple) toast("Only one file can go here.");
    else if (files.length) onFiles(files);
  }

  input.addEventListener("change", () => {
    take(Array.from(input.files ?? []));
    // Else choosing the same file again would be no change.
    input.value = "";
  });
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (event.dataTransfer) droppedFiles(event.dataTransfer).then(take, (error) => toast(messageOf(error)));
  });
  return zone;
}

/**
 * A drop zone that holds its files, and lists them, until a form is sent.
 * @param {Wanted} wanted
 * @returns {{element: HTMLElement, files: () => File[]}}
 */
export function filePicker(wanted) {
  /** @type {File[]} */
  let chosen = [];
  const list = el("ul", { class: "files", "aria-live": "polite" });
  const zone = dropZone(wanted, (files) => choose(wanted.multiple ? [...chosen, ...files] : files));

  /**
   * @param {string} name
   * @param {File[]} files
   * @returns {HTMLElement}
   */
  function item(name, files) {
    const remove = () => {
      const removed = new Set(files);
      choose(chosen.filter((file) => !removed.has(file)));
      zone.querySelector("input")?.focus();
    };
    return el(
      "li",
      {},
      el("span", {}, name),
      el("small", {}, bytes(files.reduce((sum, file) => sum + file.size, 0))),
      button("", remove, { class: "quiet round", "aria-label": `Remove ${name}` }, "cross"),
    );
  }

  /**
   * @param {File[]} files
   * @returns {void}
   */
  function choose(files) {
    chosen = files;
    if (files.length > MOST_LISTED) fill(list, item(count(files.length, "file"), files));
    else fill(list, ...files.map((file) => item(file.name, [file])));
  }

  return { element: el("div", { class: "picker" }, zone, list), files: () => chosen };
}

/**
 * A file dropped beside a zone would replace the app in its tab.
 * @returns {void}
 */
export function ignoreStrayDrops() {
  for (const kind of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(kind, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  }
}
