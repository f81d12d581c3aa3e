#include "report/document.h"

#include <algorithm>

#include "base/embed.h"
#include "base/text.h"
#include "report/wording.h"

EARMARK_EMBED(page_style, EARMARK_REPORT_ASSETS "/page.css")
EARMARK_EMBED(page_script, EARMARK_REPORT_ASSETS "/page.js")

namespace earmark::report {

std::string list_of(const std::vector<std::string>& sentences, std::string_view kind) {
  std::string html = fmt::format(R"(<ul class="{}">)", kind);
  for (const std::string& sentence : sentences) html += fmt::format("<li>{}</li>", escaped(shortened(sentence, 1000)));
  return html + "</ul>\n";
}

std::string html_of(const TextTable& table, std::string_view note, std::string_view kind) {
  constexpr size_t kMostRows = 60;
  if (table.rows.empty()) return "";
  std::string html = fmt::format(R"(<div class="block"><table class="{}"><caption>{}</caption><thead><tr>)", kind,
                                 escaped(table.title));
  for (const std::string& name : table.header) html += fmt::format(R"(<th scope="col">{})", escaped(name));
  html += "<tbody>";
  for (size_t i = 0; i < std::min(kMostRows, table.rows.size()); ++i) {
    html += "<tr>";
    for (size_t cell = 0; cell < table.header.size(); ++cell) {
      html += fmt::format("<td>{}", cell < table.rows[i].size() ? escaped(table.rows[i][cell]) : "");
    }
  }
  const std::string more = table.rows.size() > kMostRows
                               ? fmt::format(" --json has {} more.", with_commas(table.rows.size() - kMostRows))
                               : "";
  return html + fmt::format(R"(</table><p class="note">{}{}</p></div>)", escaped(note), more) + '\n';
}

std::string html_of(const Figure& figure) {
  return fmt::format("<figure id=\"figure-{}\">{}<figcaption>{}</figcaption></figure>\n", figure.name, figure.svg,
                     escaped(figure.caption));
}

std::string grid(const std::string& html) {
  return html.empty() ? "" : fmt::format("<div class=\"grid\">{}</div>\n", html);
}

std::string grid(const std::vector<Figure>& figures) {
  std::string html;
  for (const Figure& figure : figures) html += html_of(figure);
  return grid(html);
}

std::string caution_box(std::string_view title, const std::vector<std::string>& sentences) {
  if (sentences.empty()) return "";
  return fmt::format("<aside><h3>{}</h3>{}</aside>", escaped(title), list_of(sentences, "cautions"));
}

std::string methods_html(std::string_view methods, std::string_view command, const std::vector<std::string>& notes) {
  return fmt::format("<p>{}</p>{}{}", escaped(methods),
                     command.empty() ? "" : fmt::format("<pre>{}</pre>", escaped(command)), list_of(notes, "note"));
}

std::string inline_script() { return fmt::format("\n{}", page_script()); }

void Document::section(std::string_view id, std::string_view title, const std::string& html) {
  if (html.empty()) return;
  contents_ += fmt::format(R"(<a href="#{}">{}</a>)", escaped(id), escaped(title));
  body_ += fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", escaped(id), escaped(title), html);
}

std::string Document::html(std::string_view title) const {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<link rel=\"icon\" "
      "href=\"data:,\">\n"
      "<title>{0}</title>\n<style>\n{1}</style>\n"
      "<header><p class=\"maker\">Earmark</p><h1>{0}</h1><nav>{2}</nav></header>\n<main>\n{3}</main>\n"
      "<script type=\"module\">{4}</script>\n</html>\n",
      escaped(title), page_style(), contents_, body_, inline_script());
}

}  // namespace earmark::report
