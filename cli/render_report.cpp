#include "render_report.h"

#include <algorithm>

#include "base/text.h"
#include "terminal.h"

namespace earmark::cli {
namespace {

size_t letters_in(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
}

}  // namespace

void print(report::TextTable table, size_t most_rows) {
  if (table.rows.empty()) return;
  const size_t more = table.rows.size() - std::min(most_rows, table.rows.size());
  table.rows.resize(table.rows.size() - more);
  table.rows.insert(table.rows.begin(), table.header);
  std::vector<size_t> widths(table.header.size());
  for (const auto& row : table.rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], letters_in(row[i]));
  }
  say("");
  say("{}", table.title);
  for (const auto& row : table.rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      line.append(i == 0 ? 2 : 3 + widths[i - 1] - letters_in(row[i - 1]), ' ') += row[i];
    }
    say("{}", line);
  }
  if (more > 0) say("  and {} more, in --json", with_commas(more));
}

void print(std::string_view title, const std::vector<std::string>& sentences) {
  if (sentences.empty()) return;
  say("");
  say("{}", title);
  for (const std::string& sentence : sentences) say("  {}", sentence);
}

void print_written(const std::vector<Path>& written) {
  if (!written.empty()) say("");
  const auto is_figure = [](const Path& path) { return path.extension() == ".svg"; };
  if (const auto figures = std::ranges::count_if(written, is_figure); figures > 0) {
    say("Wrote {} to {}", count_of(figures, "figure"), written.back().parent_path().string());
  }
  for (const Path& path : written) {
    if (!is_figure(path)) say("Wrote {}", path.string());
  }
}

}  // namespace earmark::cli
