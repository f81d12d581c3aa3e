#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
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

  // A table of any shape: its first rows tell the separator. The header is the line near the top that has the most of
  // `known_columns`; if none has any, `is_header` judges the first of those rows. `sample` has them, less the header.
  using Rows = std::vector<std::vector<std::string>>;
  TableReader(const Path& path, std::span<const std::string_view> known_columns,
              const std::function<bool(const Rows& rows)>& is_header);
  const Rows& sample() const { return sample_; }

  // The lines with text that were passed over as a title.
  size_t title_lines() const { return title_lines_; }

  bool has_header() const { return !columns_.empty(); }

  // In the form that `column_key` gives.
  const std::vector<std::string>& columns() const { return columns_; }
  Column find(std::string_view name) const;
  size_t require(std::string_view name) const;

  bool next();

  // One thread's share of `read_in_parts`.
  struct PartReader {
    std::function<void(TableReader& part)> read;  // the rows of one part, in place of the last
    std::function<void(double share_read)> keep;  // called in the file's order, and never by two threads at once
  };

  // Reads all the remaining rows on several threads, each with a reader from `make_reader`.
  void read_in_parts(int threads, const std::function<PartReader()>& make_reader);

  // Of the current row. A cell that is absent is empty.
  size_t size() const { return size_; }
  std::string_view operator[](Column column) const {
    return column && *column < size_ ? cells_[*column] : std::string_view();
  }
  std::optional<double> number(Column column) const;

  // A headerless row from its second cell on, spaces and all.
  std::string_view after_first_cell() const;

  const std::string& name() const { return lines_.name(); }

  template <typename... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw InputError("{}, line {}: {}", name(), lines_.number(), fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  TableReader(const TableReader& whole, LineReader part);

  void guess_separator(const std::vector<std::string>& lines);
  void mark_part();
  bool split_marked();
  bool next_line_or_more();
  bool split_next();
  void refuse_too_many_columns() const;
  size_t find_header(std::initializer_list<std::string_view> known_columns);
  bool split(std::string_view line, char separator);
  bool repeats_header() const;

  LineReader lines_;
  char separator_ = ' ';
  std::vector<std::string> columns_;
  std::string_view line_;
  std::string joined_lines_;
  std::string unquoted_;
  std::vector<std::string_view> cells_;  // the first `size_` are the current row's
  size_t size_ = 0;
  Rows sample_;
  size_t title_lines_ = 0;

  // Of a part: a bit for each byte that separates cells, and for each that ends a line or needs the full rules.
  std::vector<uint8_t> separator_bits_;
  std::vector<uint8_t> stop_bits_;
  bool needs_trimming_ = false;
};

// Lower case, with underscores for spaces and hyphens.
std::string column_key(std::string_view name);

// Empty, NA, null and the like.
bool is_missing(std::string_view cell);

// `text` as one cell of a table that a spreadsheet shows as text and `TableReader` reads back.
std::string table_cell(std::string_view text, char separator = '\t');

}  // namespace earmark
