// What a tab remembers until it is closed.

/** @typedef {"token" | "false-accept" | "shortcuts-off" | "autoplay"} Setting */

/** @type {Map<Setting, string>} */
const unsaved = new Map();

/**
 * @param {Setting} name
 * @returns {string}
 */
export function setting(name) {
  try {
    return unsaved.get(name) ?? sessionStorage.getItem(name) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {Setting} name
 * @param {string} value
 * @returns {void}
 */
export function saveSetting(name, value) {
  try {
    sessionStorage.setItem(name, value);
  } catch {
    // A browser that blocks cookies blocks this storage too.
    unsaved.set(name, value);
  }
}
