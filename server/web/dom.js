// Builds elements. A string always becomes a text node, so no name or message can turn into markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @param {Element} element
 * @param {Attributes} attributes
 * @returns {void}
 */
function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
}

/**
 * Replaces an element's children, leaving out those that a condition turned off.
 * @param {Element} element
 * @param {...Child} children
 * @returns {void}
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  assign(element, attributes);
  fill(element, ...children);
  return element;
}

/**
 * @param {string} viewBox
 * @param {string} outline A path's data.
 * @param {Attributes} attributes
 * @returns {SVGSVGElement} A decoration, which screen readers pass over.
 */
export function drawing(viewBox, outline, attributes) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  assign(svg, { viewBox, "aria-hidden": "true", ...attributes });
  assign(svg.appendChild(document.createElementNS(namespace, "path")), { d: outline });
  return svg;
}

/**
 * Leaves equal text alone, since a screen reader speaks a live region again at every write.
 * @param {Element} element
 * @param {string} text
 * @returns {void}
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Moves the keyboard and the screen reader to something that is not a control.
 * @param {HTMLElement | null} element
 * @returns {void}
 */
export function focusOn(element) {
  if (!element) return;
  element.tabIndex = -1;
  element.focus();
}

/**
 * @param {string} id Of an element in index.html.
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

let lastId = 0;

/** @returns {string} */
export function uniqueId() {
  return `element-${++lastId}`;
}
