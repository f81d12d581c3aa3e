#include "data/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/text.h"
#include "math/scan_kernels.h"

namespace earmark {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kMostLinesInARow = 1000;

// With any apostrophes in front of it.
bool looks_like_formula(std::string_view text) {
  const size_t first = text.find_first_not_of('\'');
  return first != kNowhere && std::string_view("=+-@").contains(text[first]);
}

size_t find_separator(std::string_view text, char separator) {
  return separator == ' ' ? text.find_first_of(" \t") : text.find(separator);
}

// Where a quoted cell closes, looking from `inside` it. Two quotes in a row stand for one.
size_t closing_quote(std::string_view text, size_t inside) {
  size_t at = text.find('"', inside);
  while (at != kNowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

bool borders_a_cell(std::string_view text, size_t at) {
  return at == kNowhere || std::string_view("\t,;|\r\n").contains(text[at]);
}

bool ends_inside_quotes(std::string_view line) {
  for (size_t at = line.find('"'); at != kNowhere; at = line.find('"', at + 1)) {
    if (at > 0 && !borders_a_cell(line, line.find_last_not_of(' ', at - 1))) continue;
    const size_t close = closing_quote(line, at + 1);
    if (close == kNowhere) return !line.substr(at).contains('\t');
    at = close;
  }
  return false;
}

bool begins_with_the_rest_of_a_cell(std::string_view text) {
  const size_t close = closing_quote(text, 0);
  return close != kNowhere && !text.substr(0, close).contains('\t') &&
         borders_a_cell(text, text.find_first_not_of(' ', close + 1));
}

}  // namespace

std::string column_key(std::string_view name) {
  std::string key = ascii_lower(trimmed(name.starts_with('#') ? name.substr(1) : name));
  std::ranges::replace_if(key, [](char c) { return c == ' ' || c == '-' || c == '\n'; }, '_');
  return key;
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 9> kSpellings = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-"};
  return cell.size() <= 4 && std::ranges::contains(kSpellings, ascii_lower(cell));
}

std::string table_cell(std::string_view text, char separator) {
  std::string cell = looks_like_formula(text) ? "'" : "";
  const bool quoted =
      text.starts_with('"') || text.find_first_of(separator == '\t' ? "\t\r\n" : "\t\r\n\",;") != kNowhere;
  for (const char c : text) cell.append(quoted && c == '"' ? 2 : 1, c == '\r' || c == '\n' ? ' ' : c);
  return quoted ? fmt::format("\"{}\"", cell) : cell;
}

TableReader::TableReader(const Path& path, std::initializer_list<std::string_view> known_columns) : lines_(path) {
  const size_t header_line = find_header(known_columns);
  refuse_too_many_columns();
  lines_.rewind();
  while (lines_.number() < header_line) lines_.next(line_);
}

void TableReader::refuse_too_many_columns() const {
  constexpr size_t kMostColumns = 20'000;
  if (columns_.size() > kMostColumns)
    throw InputError("{}: a table may have {} columns at most", name(), with_commas(kMostColumns));
}

// The next line, and any further ones that a quoted cell in it runs over, before the separator is known. Tab-separated
// files often have no quoting, so a quote that would take in a tab is a stray one.
bool TableReader::next_line_or_more() {
  if (!lines_.next(line_)) return false;
  const size_t last_allowed = lines_.number() + kMostLinesInARow;
  while (ends_inside_quotes(line_) && lines_.number() < last_allowed && line_.size() < LineReader::kLongestLine) {
    line_ = joined_lines_ = std::string(line_);
    if (!begins_with_the_rest_of_a_cell(lines_.ahead())) break;
    for (std::string_view more; closing_quote(more, 0) == kNowhere && lines_.next(more);)
      joined_lines_.append(1, '\n').append(more);
    line_ = joined_lines_;
  }
  return true;
}

size_t TableReader::find_header(std::initializer_list<std::string_view> known_columns) {
  constexpr size_t kLinesSearched = 30;
  size_t header_line = 0;
  // The most known names wins, then the fewest others: a title may well have "speaker" or "score" in it.
  std::pair<ptrdiff_t, ptrdiff_t> best{0, 0};
  while (lines_.number() < kLinesSearched && lines_.position() < LineReader::kLongestLine && next_line_or_more()) {
    for (const char separator : {'\t', ',', ';', '|', ' '}) {
      split(line_, separator);
      std::vector<std::string> names(cells_.size());
      std::ranges::transform(cells_, names.begin(), column_key);
      const auto known = std::ranges::count_if(
          known_columns, [&](std::string_view name) { return std::ranges::contains(names, name); });
      if (const std::pair fit{known, known - std::ssize(names) + std::ranges::count(names, "")}; fit > best) {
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
      const size_t close = closing_quote(line, 1);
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
  size_ = cells_.size();
  return true;
}

void TableReader::mark_part() {
  const std::string_view block = lines_.block();
  separator_bits_.assign(block.size() / 8 + 2 * sizeof(uint64_t), 0);
  stop_bits_.assign(separator_bits_.size(), 0);
  needs_trimming_ = kernels::mark_bytes(block, separator_, separator_bits_.data(), stop_bits_.data());
  stop_bits_[block.size() / 8] |= 1 << (block.size() % 8);
  if (needs_trimming_ && !is_utf8(block)) stop_bits_.clear();
}

// What `split` gives for the next line of a part, if that line has no quotes and ends in the usual way.
inline bool TableReader::split_marked() {
  constexpr size_t kWindow = 56;  // the bits that eight bytes hold from any bit of the first
  const auto window = [](const std::vector<uint8_t>& bits, size_t at) {
    uint64_t word = 0;
    std::memcpy(&word, &bits[at / 8], sizeof word);
    return (word >> (at % 8)) & ((uint64_t{1} << kWindow) - 1);
  };
  const char* text = lines_.block().data();
  const size_t start = lines_.position();
  size_t begin = start;
  size_t count = 0;
  size_t at = start;
  uint64_t stops = 0;
  for (;; at += kWindow) {
    if (cells_.size() <= count + kWindow) cells_.resize(count + kWindow + 1);
    std::string_view* cells = cells_.data();
    stops = window(stop_bits_, at);
    for (uint64_t ends = window(separator_bits_, at) & (stops - 1) & ~stops; ends != 0; ends &= ends - 1) {
      const size_t end = at + std::countr_zero(ends);
      cells[count++] = {text + begin, end - begin};
      begin = end + 1;
    }
    if (stops != 0) break;
  }
  const size_t end = at + std::countr_zero(stops);
  if (text[end] != '\n' && (text[end] != '\r' || text[end + 1] != '\n')) return false;
  cells_[count++] = {text + begin, end - begin};
  line_ = {text + start, end - start};
  lines_.pass_line(end + (text[end] == '\n' ? 1 : 2));
  const std::span cells(cells_.data(), count);
  if (needs_trimming_) std::ranges::transform(cells, cells.begin(), trimmed);
  size_ = count - (separator_ == ' ' ? std::ranges::remove_if(cells, &std::string_view::empty).size() : 0);
  return true;
}

bool TableReader::split_next() {
  if (!(separator_ == ' ' ? lines_.next(line_) : next_line_or_more())) return false;
  for (size_t lines = 1; !split(line_, separator_); ++lines) {
    joined_lines_ = std::string(line_) + '\n';
    if (lines == kMostLinesInARow || joined_lines_.size() > LineReader::kLongestLine || !lines_.next(line_)) {
      fail("the quote that opens on line {} is never closed", lines_.number() + 1 - lines);
    }
    line_ = joined_lines_ += line_;
  }
  return true;
}

bool TableReader::next() {
  while ((!stop_bits_.empty() && split_marked()) || split_next()) {
    while (size_ > 0 && cells_[size_ - 1].empty()) --size_;
    if (size_ == 0 || (line_.starts_with("# ") && (!has_header() || size() == 1))) continue;
    // Its length settles nearly every row.
    if (size_ <= columns_.size() && cells_[size_ - 1].size() == columns_[size_ - 1].size() && repeats_header())
      continue;
    if (has_header() && size() > columns_.size()) {
      fail("it has {} cells, and the header {}; put quotes around a cell that holds the separator", size(),
           columns_.size());
    }
    return true;
  }
  return false;
}

bool TableReader::repeats_header() const {
  const std::string_view last = cells_[size_ - 1];
  if ((last[0] | ' ') != (columns_[size_ - 1][0] | ' ')) return false;
  for (size_t i = 0; i < size_; ++i) {
    if (cells_[i].size() < columns_[i].size() || column_key(cells_[i]) != columns_[i]) return false;
  }
  return true;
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
  throw InputError("{}: there is no column '{}'; the header has {}", this->name(), name,
                   fmt::join(std::span(columns_).first(std::min<size_t>(columns_.size(), 50)), ", "));
}

std::optional<double> TableReader::number(Column column) const {
  const std::string_view cell = (*this)[column];
  if (const auto value = parse_number(cell)) return value;
  if (is_missing(cell)) return std::nullopt;
  fail("'{:.100}' is not a number", cell);
}

std::string_view TableReader::after_first_cell() const {
  const std::string_view line = trimmed(line_);
  return trimmed(line.substr(std::min(line.size(), find_separator(line, ' '))));
}

}  // namespace earmark
