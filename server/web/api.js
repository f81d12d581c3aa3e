// The only code that talks to the server.
import { withQuery } from "./address.js";
import { bytes, sentence } from "./format.js";
import { setting } from "./settings.js";

/** @import { Query } from "./address.js" */
/** @import { Health } from "./types.js" */
/** @typedef {Record<string, File[]>} Upload Files, by the name of their field. */

// Room for a part's boundary and headers, the file's name among them.
const PART_OVERHEAD_BYTES = 512;
const UNREACHABLE = 0;
const BUSY = 503;

let mostBodyBytes = Number.POSITIVE_INFINITY;

/** Fires "unauthorized" when the server refuses the token. */
export const serverEvents = new EventTarget();

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.busy = status === BUSY;
    this.badInput = status === 400 || status === 413;
    this.worthRetrying = [UNREACHABLE, 408, BUSY].includes(status);
  }
}

/**
 * @param {File[]} files
 * @returns {boolean} Whether one request can carry them all.
 */
export function fitsOneRequest(files) {
  return files.reduce((sum, file) => sum + file.size + PART_OVERHEAD_BYTES, 0) <= mostBodyBytes;
}

/** @returns {number} */
export function mostFileBytes() {
  return mostBodyBytes - PART_OVERHEAD_BYTES;
}

/**
 * @param {File[]} files
 * @returns {string}
 */
function tooLarge(files) {
  const size = bytes(files.reduce((sum, file) => sum + file.size, 0));
  const subject = files.length === 1 ? `${files[0].name} is ${size}` : `These ${files.length} files come to ${size}`;
  return `${subject}, and the server takes at most ${bytes(mostBodyBytes)} at once. Use shorter or compressed files.`;
}

/**
 * @param {Upload} upload
 * @returns {FormData}
 */
function asForm(upload) {
  const all = Object.values(upload).flat();
  if (!fitsOneRequest(all)) throw new Refusal(413, tooLarge(all));
  const form = new FormData();
  for (const [field, files] of Object.entries(upload)) for (const file of files) form.append(field, file);
  return form;
}

/**
 * @param {"GET" | "POST"} method
 * @param {string} path Relative, so that the app also works below a proxy's prefix.
 * @param {Query} [query]
 * @param {Upload | Blob} [content]
 * @returns {Promise<Response>}
 */
export async function request(method, path, query = {}, content = undefined) {
  const token = setting("token");
  const response = await fetch(withQuery(path, query), {
    method,
    body: !content || content instanceof Blob ? content : asForm(content),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    cache: "no-store",
    // Lets a stream be closed even as the tab goes away.
    keepalive: method === "POST" && !content,
  }).catch(() => {
    throw new Refusal(UNREACHABLE, "Earmark did not answer. Check that it is still running.");
  });
  if (response.ok) return response;
  if (response.status === 401) serverEvents.dispatchEvent(new Event("unauthorized"));
  const refusal = await response.json().catch(() => ({}));
  throw new Refusal(response.status, sentence(refusal.error ?? `The server answered with status ${response.status}`));
}

/**
 * @template Result
 * @param {string} path
 * @param {Query} [query]
 * @returns {Promise<Result>}
 */
export async function get(path, query) {
  return (await request("GET", path, query)).json();
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @returns {Promise<Blob>}
 */
export async function getBlob(path, query) {
  return (await request("GET", path, query)).blob();
}

/**
 * @template Result
 * @param {string} path
 * @param {Query} [query]
 * @param {Upload | Blob} [content]
 * @returns {Promise<Result>}
 */
export async function post(path, query, content) {
  return (await request("POST", path, query, content)).json();
}

/** @returns {Promise<Health>} */
export async function connect() {
  /** @type {Health} */
  const health = await get("health");
  mostBodyBytes = health.most_body_bytes;
  return health;
}
