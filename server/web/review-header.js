import { pageHeader, tabs } from "./layout.js";

/** @import { Child } from "./dom.js" */

const PAGES = { review: "Queue", verdicts: "Verdicts", screen: "Screen calls", budget: "Budget" };

/**
 * @param {keyof typeof PAGES} page
 * @returns {Child[]}
 */
export function reviewHeader(page) {
  return [
    pageHeader("Review", "Screen calls against everyone enrolled, and listen where your ear is needed most."),
    tabs("Review", PAGES, page),
  ];
}
