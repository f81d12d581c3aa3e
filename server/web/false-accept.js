// The one setting behind an answer, shared by every page that asks for one.
import { field, select } from "./controls.js";
import { oneIn } from "./format.js";
import { saveSetting, setting } from "./settings.js";

const RATES = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6];

/** @returns {string} Empty for the server's own. */
export function falseAccept() {
  return setting("false-accept");
}

/**
 * @param {() => unknown} [onChange]
 * @returns {HTMLElement}
 */
export function falseAcceptField(onChange) {
  /** @type {[string, string][]} */
  const rates = RATES.map((rate) => [String(rate), `${oneIn(rate)} strangers`]);
  const choice = select([["", "The server's setting"], ...rates], falseAccept());
  choice.addEventListener("change", () => {
    saveSetting("false-accept", choice.value);
    onChange?.();
  });
  return field("False accepts", choice, "How often a stranger may be matched. Stricter needs more speech.");
}
