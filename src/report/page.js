// Sorts and filters the table of speakers. Only the first rows are laid out, since thousands would make it slow.
const PAGE = 200;

/**
 * @param {HTMLTableElement} table
 * @param {HTMLInputElement} search
 * @param {HTMLOutputElement} status
 * @returns {void}
 */
function enliven(table, search, status) {
  const body = table.tBodies[0];
  const rows = Array.from(body.rows);
  const headers = Array.from(table.rows[0].cells);
  const collator = new Intl.Collator(undefined, { numeric: true });
  const more = document.createElement("button");
  more.textContent = "Show all";
  status.after(" ", more);
  let limit = PAGE;

  /** @returns {void} */
  function show() {
    const wanted = search.value.trim().toLowerCase();
    const found = rows.filter((row) =>
      Array.from(row.cells).some((cell) => textOf(cell).toLowerCase().includes(wanted)),
    );
    const shown = document.createDocumentFragment();
    for (const row of found.slice(0, limit)) shown.append(row);
    status.value = `${shown.childElementCount.toLocaleString("en")} of ${rows.length.toLocaleString("en")} speakers`;
    more.hidden = found.length <= limit;
    body.replaceChildren(shown);
  }

  /**
   * Names rise and numbers fall at the first click. Empty cells stay last.
   * @param {HTMLTableCellElement} header
   * @returns {void}
   */
  function sortBy(header) {
    const isText = header.classList.contains("text");
    const rising = header.ariaSort ? header.ariaSort === "descending" : isText;
    for (const other of headers) other.ariaSort = null;
    header.ariaSort = rising ? "ascending" : "descending";
    rows.sort((one, other) => {
      const [a, b] = [one, other].map((row) => textOf(row.cells[header.cellIndex]));
      const order = isText ? collator.compare(a, b) : Number.parseFloat(a) - Number.parseFloat(b);
      return Number(isEmpty(a)) - Number(isEmpty(b)) || (rising ? order : -order) || 0;
    });
    show();
  }

  for (const header of headers) header.addEventListener("click", () => sortBy(header));
  search.addEventListener("input", show);
  more.addEventListener("click", () => {
    limit = rows.length;
    show();
  });
  show();
}

/**
 * @param {Node} cell
 * @returns {string}
 */
function textOf(cell) {
  return (cell.textContent ?? "").trim();
}

/**
 * @param {string} text
 * @returns {boolean}
 */
function isEmpty(text) {
  return text === "" || text === "-";
}

const table = document.querySelector("#speaker-table");
const search = document.querySelector("#find");
const shown = document.querySelector("#shown");
if (table instanceof HTMLTableElement && search instanceof HTMLInputElement && shown instanceof HTMLOutputElement) {
  enliven(table, search, shown);
}

// What is folded away on the screen belongs on paper too.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
