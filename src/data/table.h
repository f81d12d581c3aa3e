#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "data/line_reader.h"

namespace earmark {

// The one reader of tables, row by row. Cells may be separated by tabs, commas, semicolons, bars or spaces, and quoted
// as spreadsheets quote them. Blank rows, and whatever stands above the header, are passed over.
class TableReader {
 public:
  using Column = std::optional<size_t>;

  // The header is the line, among the first few, that has the most of `known_columns`. If none has any, the table has
  // no header and spaces separate its cells, as in Kaldi's files.
  TableReader(const Path& path, std::initializer_list<std::string_view> known_columns);

  bool has_header() const { return !columns_.empty(); }

  // In the form that `column_key` gives.
  const std::vector<std::string>& columns() const { return columns_; }
  Column find(std::string_view name) const;
  size_t require(std::string_view name) const;

  bool next();

  // Of the current row. A cell that is absent is empty.
  size_t size() const { return cells_.size(); }
  std::string_view operator[](Column column) const;
  std::optional<double> number(Column column) const;

  // A headerless row from its second cell on, spaces and all.
  std::string_view after_first_cell() const;

  const std::string& name() const { return lines_.name(); }

  template <typename... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw InputError("{}, line {}: {}", name(), lines_.number(), fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  size_t find_header(std::initializer_list<std::string_view> known_columns);
  bool split(std::string_view line, char separator);
  bool repeats_header() const;

  LineReader lines_;
  char separator_ = ' ';
  std::vector<std::string> columns_;
  std::string_view line_;
  std::string joined_lines_;
  std::string unquoted_;
  std::vector<std::string_view> cells_;
};

// Lower case, with underscores for spaces and hyphens.
std::string column_key(std::string_view name);

// `text` as one cell of a tab-separated table that a spreadsheet shows as text and `TableReader` reads back.
std::string table_cell(std::string_view text);

}  // namespace earmark
