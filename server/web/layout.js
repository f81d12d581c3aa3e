// The pieces that pages are laid out with.
import { pageAddress } from "./address.js";
import { el } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Query } from "./address.js" */
/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * @param {string} title
 * @param {Child} lead
 * @param {...Child} actions
 * @returns {HTMLElement}
 */
export function pageHeader(title, lead, ...actions) {
  return el(
    "header",
    { class: "page-header" },
    el("div", {}, el("h1", {}, title), el("p", { class: "faint" }, lead)),
    actions.length > 0 && row(...actions),
  );
}

/**
 * @param {string} label
 * @param {Record<string, string>} pages Their titles, by name.
 * @param {string} current
 * @param {Query} [query] What carries over from one to another.
 * @returns {HTMLElement}
 */
export function tabs(label, pages, current, query = {}) {
  const links = Object.entries(pages).map(([page, title]) =>
    el("a", { href: pageAddress(page, query), "aria-current": page === current && "page" }, title),
  );
  return el("nav", { class: "tabs", "aria-label": label }, ...links);
}

/**
 * @param {string} title
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function card(title, ...children) {
  return el("section", { class: "card stack" }, title && el("h2", {}, title), ...children);
}

/**
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function stack(...children) {
  return el("div", { class: "stack" }, ...children);
}

/**
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function row(...children) {
  return el("div", { class: "row" }, ...children);
}

/**
 * @param {...Child} children
 * @returns {HTMLElement} Side by side where there is room.
 */
export function columns(...children) {
  return el("div", { class: "columns" }, ...children);
}

/**
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function note(...children) {
  return el("p", { class: "note" }, ...children);
}

/**
 * @param {string} summary
 * @param {...Child} children
 * @returns {HTMLDetailsElement}
 */
export function disclosure(summary, ...children) {
  const element = el("details", {}, el("summary", {}, summary), stack(...children));
  // A browser cannot point at a wrong field that is folded away.
  element.addEventListener("invalid", () => element.toggleAttribute("open", true), { capture: true });
  return element;
}

/**
 * @param {string} text
 * @param {"good" | "warn" | "bad" | ""} [tone]
 * @returns {HTMLElement}
 */
export function badge(text, tone = "") {
  return el("span", { class: `badge ${tone}` }, text);
}

/**
 * @param {IconName} iconName
 * @param {string} title
 * @param {string} text
 * @param {...Child} actions
 * @returns {HTMLElement}
 */
export function emptyState(iconName, title, text, ...actions) {
  return el(
    "section",
    { class: "card empty" },
    icon(iconName),
    el("h2", {}, title),
    el("p", { class: "faint" }, text),
    row(...actions),
  );
}

/**
 * @param {Record<string, Child>} values By label; the empty ones are left out.
 * @returns {HTMLElement}
 */
export function facts(values) {
  const pairs = Object.entries(values).map(
    ([label, value]) => value && el("div", {}, el("dt", {}, label), el("dd", {}, value)),
  );
  return el("dl", { class: "facts" }, ...pairs);
}
