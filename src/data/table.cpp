#include "data/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace earmark {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// With any apostrophes in front of it.
bool looks_like_formula(std::string_view text) {
  const size_t first = text.find_first_not_of('\'');
  return first != kNowhere && std::string_view("=+-@").find(text[first]) != kNowhere;
}

size_t find_separator(std::string_view text, char separator) {
  return separator == ' ' ? text.find_first_of(" \t") : text.find(separator);
}

// Where the quote that opens `text` closes. Two quotes in a row stand for one.
size_t closing_quote(std::string_view text) {
  size_t at = text.find('"', 1);
  while (at != kNowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

}  // namespace

std::string column_key(std::string_view name) {
  std::string key = ascii_lower(trimmed(name.starts_with('#') ? name.substr(1) : name));
  std::ranges::replace_if(key, [](char c) { return c == ' ' || c == '-'; }, '_');
  return key;
}

std::string table_cell(std::string_view text) {
  std::string cell = looks_like_formula(text) ? "'" : "";
  const bool quoted = text.starts_with('"') || text.find_first_of("\t\r\n") != kNowhere;
  for (const char c : text) cell.append(quoted && c == '"' ? 2 : 1, c == '\r' || c == '\n' ? ' ' : c);
  return quoted ? '"' + cell + '"' : cell;
}

TableReader::TableReader(const Path& path, std::initializer_list<std::string_view> known_columns) : lines_(path) {
  const size_t header_line = find_header(known_columns);
  lines_.rewind();
  while (lines_.number() < header_line) lines_.next(line_);
}

size_t TableReader::find_header(std::initializer_list<std::string_view> known_columns) {
  constexpr size_t kLinesSearched = 30;
  size_t header_line = 0;
  // The most known names wins, then the fewest others: a title may well have "speaker" or "score" in it.
  std::pair<ptrdiff_t, ptrdiff_t> best{0, 0};
  while (lines_.number() < kLinesSearched && lines_.next(line_)) {
    for (const char separator : {'\t', ',', ';', '|', ' '}) {
      split(line_, separator);
      std::vector<std::string> names;
      for (const std::string_view cell : cells_) names.push_back(column_key(cell));
      const auto known = std::ranges::count_if(
          known_columns, [&](std::string_view name) { return std::ranges::find(names, name) != names.end(); });
      if (const std::pair fit{known, known - std::ssize(names)}; fit > best) {
        best = fit;
        header_line = lines_.number();
        separator_ = separator;
        columns_ = std::move(names);
      }
    }
  }
  return header_line;
}

// False when a quoted cell is still open at the end of the line.
bool TableReader::split(std::string_view line, char separator) {
  cells_.clear();
  unquoted_.clear();
  unquoted_.reserve(line.size());  // cells point into it
  if (separator == ' ') line = trimmed(line);
  for (bool last = false; !last;) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(separator == ' ' ? " \t" : " ")));
    size_t end = find_separator(line, separator);
    std::string_view cell = line.substr(0, end);
    if (line.starts_with('"')) {
      // Tab-separated files often have no quoting, so there a quote counts only if it encloses a whole cell.
      const size_t close = closing_quote(line);
      if (close == kNowhere && (separator == ',' || separator == ';')) return false;
      const std::string_view rest = close == kNowhere ? line : line.substr(close + 1);
      if (const size_t gap = find_separator(rest, separator); trimmed(rest.substr(0, gap)).empty()) {
        const size_t begin = unquoted_.size();
        for (size_t i = 1; i < close; i += line[i] == '"' ? 2 : 1) unquoted_ += line[i];
        cell = std::string_view(unquoted_).substr(begin);
        end = gap == kNowhere ? kNowhere : close + 1 + gap;
      }
    }
    cell = trimmed(cell);
    cells_.push_back(cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell);
    last = end == kNowhere;
    if (!last) line.remove_prefix(end + 1);
  }
  return true;
}

bool TableReader::next() {
  constexpr size_t kMostLinesInARow = 1000;
  while (lines_.next(line_)) {
    for (size_t lines = 1; !split(line_, separator_); ++lines) {
      joined_lines_ = std::string(line_) + '\n';
      if (lines == kMostLinesInARow || joined_lines_.size() > LineReader::kLongestLine || !lines_.next(line_)) {
        fail("the quote that opens on line {} is never closed", lines_.number() + 1 - lines);
      }
      line_ = joined_lines_ += line_;
    }
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    if (cells_.empty() || (line_.starts_with("# ") && (!has_header() || size() == 1)) || repeats_header()) continue;
    if (has_header() && size() > columns_.size()) {
      fail("it has {} cells, and the header {}; put quotes around a cell that holds the separator", size(),
           columns_.size());
    }
    return true;
  }
  return false;
}

bool TableReader::repeats_header() const {
  return has_header() && size() <= columns_.size() && cells_.back().size() == columns_[size() - 1].size() &&
         std::equal(cells_.begin(), cells_.end(), columns_.begin(),
                    [](std::string_view cell, const std::string& column) { return column_key(cell) == column; });
}

TableReader::Column TableReader::find(std::string_view name) const {
  const std::string key = column_key(name);
  const auto found = std::ranges::find(columns_, key);
  if (found == columns_.end()) return std::nullopt;
  if (std::ranges::count(columns_, key) > 1) throw InputError("{}: two columns are called '{}'", this->name(), name);
  return found - columns_.begin();
}

size_t TableReader::require(std::string_view name) const {
  if (const Column column = find(name)) return *column;
  if (!has_header()) throw InputError("{}: there is no header with a column '{}'", this->name(), name);
  throw InputError("{}: there is no column '{}'; the header has {}", this->name(), name, fmt::join(columns_, ", "));
}

std::string_view TableReader::operator[](Column column) const {
  return column && *column < size() ? cells_[*column] : std::string_view();
}

std::optional<double> TableReader::number(Column column) const {
  const std::string_view cell = (*this)[column];
  if (const auto value = parse_number(cell)) return value;
  for (const char* missing : {"", "na", "n/a", "#n/a", "null", "none", "-"}) {
    if (ascii_lower(cell) == missing) return std::nullopt;
  }
  fail("'{}' is not a number", cell);
}

std::string_view TableReader::after_first_cell() const {
  const std::string_view line = trimmed(line_);
  return trimmed(line.substr(std::min(line.size(), find_separator(line, ' '))));
}

}  // namespace earmark
