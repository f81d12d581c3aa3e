#pragma once

#include <string>
#include <string_view>
#include <vector>

// What every page is made of. Each function escapes the text that it is given, and takes HTML as it is.
namespace earmark::report {

// For the terminal and the page alike. One with nothing to show has no rows.
struct TextTable {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows{};
};

struct Figure {
  std::string name;  // fit for a file, and unique
  std::string caption;
  std::string svg;
};

// `kind` is a class of the style sheet: findings, cautions or note for a list, and figures or words for a table.
std::string list_of(const std::vector<std::string>& sentences, std::string_view kind);
std::string html_of(const TextTable& table, std::string_view note = "", std::string_view kind = "figures");
std::string html_of(const Figure& figure);

// These give nothing for nothing.
std::string grid(const std::string& html);
std::string grid(const std::vector<Figure>& figures);
std::string caution_box(std::string_view title, const std::vector<std::string>& sentences);

// How the figures were reached, the command that made them (which may be empty), and what was made of the inputs.
std::string methods_html(std::string_view methods, std::string_view command, const std::vector<std::string>& notes);

// All that stands inside a page's one script element.
std::string inline_script();

// One HTML file that needs nothing else.
class Document {
 public:
  // An empty section is left out.
  void section(std::string_view id, std::string_view title, const std::string& html);

  size_t bytes() const { return body_.size(); }
  std::string html(std::string_view title) const;

 private:
  std::string contents_;
  std::string body_;
};

}  // namespace earmark::report
