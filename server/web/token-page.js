import { pageAddress, replacePage } from "./address.js";
import { field, form, submitButton } from "./controls.js";
import { el } from "./dom.js";
import { pageHeader, row } from "./layout.js";
import { errorNotice } from "./messages.js";
import { saveSetting } from "./settings.js";

/** @import { Child } from "./dom.js" */

// What a header can carry.
const TOKEN_PATTERN = "[ -~]+";

/**
 * Moves `#token=...` out of the address, where it would be seen and bookmarked.
 * @returns {void}
 */
export function takeTokenFromAddress() {
  if (!location.hash.startsWith("#token=")) return;
  // A plus sign in a token is not a space.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token") ?? "";
  if (new RegExp(`^${TOKEN_PATTERN}$`).test(token)) saveSetting("token", token);
  history.replaceState(null, "", pageAddress("people"));
}

/**
 * @param {boolean} refused Whether the server refused the last token.
 * @returns {Child[]}
 */
export function tokenPage(refused) {
  const token = el("input", { type: "password", required: true, pattern: TOKEN_PATTERN, autocomplete: "off" });
  const save = () => {
    saveSetting("token", token.value.trim());
    replacePage();
  };
  return [
    pageHeader("Enter the token", "This server is private. Whoever started it has its token."),
    form(
      save,
      { class: "card stack narrow" },
      refused && errorNotice("The server did not accept that token."),
      field("Token", token, "It is kept until you close this tab."),
      row(submitButton("Continue")),
    ),
  ];
}
