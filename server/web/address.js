/** @typedef {Record<string, string | number | boolean | null | undefined | typeof EMPTY>} Query */

/** Sends a parameter with no value, where an empty string would leave it out. */
export const EMPTY = Symbol("empty");

/**
 * @param {string} path
 * @param {Query} query Its empty values are left out.
 * @returns {string}
 */
export function withQuery(path, query) {
  const pairs = Object.entries(query)
    .filter(([, value]) => value !== undefined && value !== null && value !== "")
    .map(([name, value]) => `${name}=${value === EMPTY ? "" : encodeURIComponent(String(value))}`);
  return pairs.length ? `${path}?${pairs.join("&")}` : path;
}

/**
 * @param {string} page
 * @param {Query} [query]
 * @returns {string}
 */
export function pageAddress(page, query = {}) {
  return withQuery(`#/${page}`, query);
}

/** @returns {{page: string, query: URLSearchParams}} */
export function currentAddress() {
  const [, page = "", query = ""] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { page, query: new URLSearchParams(query) };
}

/**
 * Notes a search or a filter in the address, so that Back and Reload return to it.
 * @param {Query} query
 * @returns {void}
 */
export function rememberQuery(query) {
  history.replaceState(null, "", pageAddress(currentAddress().page, query));
}

/**
 * Shows a page afresh, in place of the current one.
 * @param {string} address
 * @returns {void}
 */
export function replacePage(address = location.hash) {
  history.replaceState(null, "", address);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
