import { request } from "./api.js";
import { button, field, form, select, submitButton } from "./controls.js";
import { el, focusOn } from "./dom.js";
import { saveAs } from "./download.js";
import { filePicker } from "./drop-zone.js";
import { falseAccept, falseAcceptField } from "./false-accept.js";
import { card, columns, disclosure, pageHeader, row } from "./layout.js";
import { Outlet } from "./outlet.js";

/** @import { Query } from "./address.js" */
/** @import { Upload } from "./api.js" */
/** @import { Child } from "./dom.js" */

/**
 * @param {string} html
 * @returns {Child[]}
 */
function reportView(html) {
  const save = () => saveAs(new Blob([html], { type: "text/html" }), "earmark-audit.html");
  // Without a base of its own, the report's links to its sections would load the app into the frame.
  const framed = html.replace("<title>", '<base href="about:srcdoc"><title>');
  return [
    el("div", { class: "row spread" }, el("h2", {}, "The report"), button("Download the report", save, {}, "download")),
    el("iframe", { class: "report", title: "Audit report", sandbox: "allow-scripts", srcdoc: framed }),
  ];
}

/** @returns {Child[]} */
export function auditPage() {
  const report = new Outlet();
  const scores = filePicker({ label: "Drop or choose a score file", hint: "From Earmark or any other system" });
  const key = filePicker({ label: "Key (optional)", hint: "Which trials are of one speaker" });
  const meta = filePicker({ label: "Metadata (optional)", hint: "Speakers, sex, age or dialect", multiple: true });
  const column = el("input", { placeholder: "llr, or else score", autocomplete: "off" });
  const direction = select([
    ["", "Work it out"],
    ["higher", "Higher scores"],
    ["lower", "Lower scores"],
  ]);

  /**
   * @param {string} path
   * @param {Query} [options]
   * @param {Upload} [upload]
   * @returns {Promise<void>}
   */
  async function audit(path, options, upload) {
    await report.load("Auditing…", async () => {
      if (upload && !upload.scores.length) throw new Error("Choose a score file first.");
      const response = await request("POST", path, { ...options, false_accept: falseAccept(), format: "html" }, upload);
      return reportView(await response.text());
    });
    focusOn(report.element.querySelector("h2"));
    report.element.scrollIntoView({ block: "nearest" });
  }

  const auditScores = () =>
    audit(
      "audit",
      { column: column.value.trim(), direction: direction.value },
      { scores: scores.files(), key: key.files(), meta: meta.files() },
    );
  return [
    pageHeader("Audit", "Whom does a system get wrong, and how sure is that?", falseAcceptField()),
    el(
      "div",
      { class: "columns uneven top" },
      form(
        auditScores,
        { class: "card stack" },
        el("h2", {}, "A score file"),
        scores.element,
        columns(key.element, meta.element),
        disclosure("More options", columns(field("Column of scores", column), field("More alike", direction))),
        row(submitButton("Audit the scores")),
      ),
      card(
        "The enrolled people",
        el(
          "p",
          {},
          "Scores their recordings against each other, to find who is often rejected and who is taken for others.",
        ),
        el("p", { class: "note" }, "It needs people with two or more recordings each."),
        row(button("Audit the enrolled people", () => audit("audit/enrolled"))),
      ),
    ),
    report.element,
  ];
}
