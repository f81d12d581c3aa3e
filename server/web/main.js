// Starts the app, and shows the page that the address names.
import { currentAddress, pageAddress } from "./address.js";
import { connect, serverEvents } from "./api.js";
import { auditPage } from "./audit-page.js";
import { comparePage } from "./compare-page.js";
import { byId, el, fill, focusOn } from "./dom.js";
import { ignoreStrayDrops } from "./drop-zone.js";
import { enrollPage } from "./enroll-page.js";
import { icon } from "./icons.js";
import { daysPage, logPage } from "./log-page.js";
import { errorNotice } from "./messages.js";
import { duePage, peoplePage } from "./people-page.js";
import { personPage } from "./person-page.js";
import { stopPlayback } from "./playback.js";
import { recognizePage } from "./recognize-page.js";
import { reviewPage, verdictsPage } from "./review-page.js";
import { saveSetting, setting } from "./settings.js";
import { takeTokenFromAddress, tokenPage } from "./token-page.js";
import { budgetPage, screenPage } from "./watch-pages.js";

/** @import { IconName } from "./icons.js" */
/** @import { Page } from "./types.js" */

/**
 * A section's link leads to the first of its pages.
 * @type {{title: string, icon: IconName, pages: Record<string, Page>}[]}
 */
const SECTIONS = [
  {
    title: "People",
    icon: "people",
    pages: { people: peoplePage, due: duePage, enroll: enrollPage, person: personPage },
  },
  { title: "Recognize", icon: "microphone", pages: { recognize: recognizePage } },
  { title: "Compare", icon: "compare", pages: { compare: comparePage } },
  {
    title: "Review",
    icon: "headphones",
    pages: { review: reviewPage, verdicts: verdictsPage, screen: screenPage, budget: budgetPage },
  },
  { title: "Log", icon: "clock", pages: { log: logPage, days: daysPage } },
  { title: "Audit", icon: "chart", pages: { audit: auditPage } },
];

let visit = new AbortController();
let tokenRequired = false;
let tokenRefused = false;

/** @returns {Promise<void>} */
async function showPage() {
  takeTokenFromAddress();
  visit.abort();
  visit = new AbortController();
  stopPlayback();
  const left = visit.signal;
  const { page, query } = currentAddress();
  const named = SECTIONS.find((one) => Object.hasOwn(one.pages, page));
  const section = named ?? SECTIONS[0];
  const links = SECTIONS.map((one) =>
    el(
      "a",
      { href: pageAddress(Object.keys(one.pages)[0]), "aria-current": one === section && "true" },
      icon(one.icon),
      one.title,
    ),
  );
  fill(byId("sections"), ...links);
  document.title = `${section.title} · Earmark`;
  if (!named) history.replaceState(null, "", pageAddress("people"));

  const main = byId("page");
  const render =
    tokenRequired && !setting("token") ? () => tokenPage(tokenRefused) : (named?.pages[page] ?? peoplePage);
  fill(main, el("p", { class: "progress" }, "Loading…"));
  try {
    const content = await render({ query, left });
    if (left.aborted) return;
    fill(main, ...content);
  } catch (error) {
    if (left.aborted) return;
    fill(main, el("h1", {}, section.title), errorNotice(error, showPage));
  }
  focusOn(main.querySelector("h1"));
  scrollTo(0, 0);
}

/** @returns {Promise<void>} */
async function start() {
  try {
    const health = await connect();
    tokenRequired = health.token_required;
    byId("version").textContent = `Earmark ${health.version}`;
  } catch (error) {
    fill(byId("page"), errorNotice(error, start));
    return;
  }
  addEventListener("hashchange", showPage);
  await showPage();
}

serverEvents.addEventListener("unauthorized", () => {
  // Several requests may be refused at once.
  if (tokenRequired && !setting("token")) return;
  tokenRefused = Boolean(setting("token"));
  tokenRequired = true;
  saveSetting("token", "");
  showPage();
});
// A link to the current address fires no event, but should still lead to a fresh page.
byId("sections").addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.hash === location.hash) showPage();
});
addEventListener("pagehide", () => visit.abort());
addEventListener("pageshow", (event) => event.persisted && showPage());
takeTokenFromAddress();
ignoreStrayDrops();
start();
