// Buttons, links and form fields.
import { pageAddress } from "./address.js";
import { el, uniqueId } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * @param {string} label
 * @param {() => unknown} onClick
 * @param {Attributes} [attributes]
 * @param {IconName} [iconName]
 * @returns {HTMLButtonElement}
 */
export function button(label, onClick, attributes = {}, iconName = undefined) {
  const element = el("button", { type: "button", ...attributes }, iconName && icon(iconName), label);
  element.addEventListener("click", () => onClick());
  return element;
}

/**
 * @param {string} label
 * @param {string} address
 * @param {"primary" | ""} [kind]
 * @param {IconName} [iconName]
 * @returns {HTMLAnchorElement}
 */
export function linkButton(label, address, kind = "", iconName = undefined) {
  return el("a", { class: `button ${kind}`, href: address }, iconName && icon(iconName), label);
}

/**
 * @param {string} name
 * @returns {HTMLAnchorElement}
 */
export function personLink(name) {
  return el("a", { class: "name", href: pageAddress("person", { name }) }, el("bdi", {}, name));
}

/**
 * @param {string} label
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} [hint]
 * @returns {HTMLElement}
 */
export function field(label, control, hint) {
  control.id = uniqueId();
  const note = hint && el("small", { id: uniqueId() }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  return el("div", { class: "field" }, el("label", { for: control.id }, label), control, note);
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @returns {{element: HTMLElement, input: HTMLInputElement}}
 */
export function checkbox(label, checked) {
  const input = el("input", { type: "checkbox", checked });
  return { element: el("label", { class: "check" }, input, label), input };
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string} [chosen]
 * @returns {HTMLSelectElement}
 */
export function select(options, chosen = "") {
  return el(
    "select",
    {},
    ...options.map(([value, label]) => el("option", { value, selected: value === chosen }, label)),
  );
}

/**
 * A text box, since a date picker cannot leave out the day or the month.
 * @param {string | null} [value]
 * @returns {HTMLInputElement}
 */
export function dateInput(value) {
  return el("input", {
    value,
    pattern: String.raw`\d{4}(-\d\d){0,2}|today`,
    placeholder: "YYYY-MM-DD",
    title: "A year, month or day: 2020, 2020-04 or 2020-04-03",
    autocomplete: "off",
  });
}

/**
 * @param {number | null} [value]
 * @returns {HTMLInputElement}
 */
export function yearInput(value) {
  return el("input", { value, pattern: String.raw`\d{4}`, placeholder: "YYYY", inputmode: "numeric" });
}

/**
 * @param {() => unknown} onSubmit Not called again while its last call is still at work.
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {HTMLFormElement}
 */
export function form(onSubmit, attributes, ...children) {
  const element = el("form", attributes, ...children);
  let working = false;
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (working) return;
    working = true;
    try {
      await onSubmit();
    } finally {
      working = false;
    }
  });
  return element;
}

/**
 * @param {string} label
 * @returns {HTMLButtonElement}
 */
export function submitButton(label) {
  return el("button", { class: "primary" }, label);
}
