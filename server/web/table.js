import { button } from "./controls.js";
import { el, focusOn } from "./dom.js";
import { number } from "./format.js";
import { row } from "./layout.js";
import { Outlet } from "./outlet.js";

/** @import { Child } from "./dom.js" */

/**
 * @template Row
 * @typedef {[title: string, cell: (row: Row) => Child, kind?: "figure" | "actions"]} Column
 */

const PAGE_ROWS = 50;

/**
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @returns {HTMLTableElement}
 */
export function table(label, columns, rows) {
  const titles = columns.map(([title, , kind]) => el("th", { scope: "col", class: kind }, el("span", {}, title)));
  const lines = rows.map((one) =>
    el("tr", {}, ...columns.map(([title, cell, kind]) => el("td", { class: kind, "data-title": title }, cell(one)))),
  );
  return el("table", { "aria-label": label }, el("thead", {}, el("tr", {}, ...titles)), el("tbody", {}, ...lines));
}

/**
 * A table that asks for one page of its rows at a time.
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {(page: {offset: number, limit: number}) => Promise<{rows: Row[], total: number}>} fetchPage
 * @param {() => Child} whenEmpty
 * @returns {{element: HTMLElement, show: (offset?: number) => Promise<void>}}
 */
export function pagedTable(label, columns, fetchPage, whenEmpty) {
  const outlet = new Outlet();

  /**
   * @param {number} offset
   * @returns {Promise<void>}
   */
  async function turnTo(offset) {
    await show(offset);
    focusOn(outlet.element.querySelector("table"));
  }

  /**
   * @param {number} offset
   * @returns {Promise<Child[]>}
   */
  async function render(offset) {
    const { rows, total } = await fetchPage({ offset, limit: PAGE_ROWS });
    // Rows may have gone since the address was noted.
    if (!rows.length) return offset > 0 ? render(0) : [whenEmpty()];
    const end = offset + rows.length;
    const pager = el(
      "div",
      { class: "row spread" },
      el("p", { class: "note" }, `${number(offset + 1)}–${number(end)} of ${number(total)}`),
      row(
        button("Previous", () => turnTo(Math.max(0, offset - PAGE_ROWS)), { disabled: offset === 0 }),
        button("Next", () => turnTo(end), { disabled: end >= total }),
      ),
    );
    return [el("div", { class: "card flush" }, table(label, columns, rows)), rows.length < total && pager];
  }

  /**
   * @param {number} [offset]
   * @returns {Promise<void>}
   */
  function show(offset = 0) {
    return outlet.load(outlet.element.hasChildNodes() ? "" : "Loading…", () => render(offset));
  }

  return { element: outlet.element, show };
}

/**
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows All of them, which may be too many to lay out at once.
 * @returns {HTMLElement}
 */
export function longTable(label, columns, rows) {
  const pages = pagedTable(
    label,
    columns,
    async ({ offset, limit }) => ({ rows: rows.slice(offset, offset + limit), total: rows.length }),
    () => null,
  );
  pages.show();
  return pages.element;
}
