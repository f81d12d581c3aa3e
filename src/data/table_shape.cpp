// TableReader for a table whose separator and header are not known beforehand.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "data/table.h"

namespace earmark {
namespace {

using Row = std::vector<std::string>;

constexpr size_t kLinesSampled = 2000;
constexpr size_t kRowsNearTheTop = 30;

bool has_number(const Row& row) {
  return std::ranges::any_of(row, [](const std::string& cell) { return parse_number(cell).has_value(); });
}

// The commonest width; the greater, if two are.
size_t usual_width(const std::map<size_t, size_t>& counts) {
  std::pair<size_t, size_t> usual{0, 0};
  for (const auto& entry : counts) {
    if (entry.second >= usual.second) usual = entry;
  }
  return usual.first;
}

// The row near the top with the most known names, and then the fewest others. A known word that recurs further down its
// column, such as "test" for a subset, is a value.
std::optional<size_t> named_header(const TableReader::Rows& rows, size_t width, bool spaced,
                                   std::span<const std::string_view> known_columns) {
  std::optional<size_t> header;
  std::pair<ptrdiff_t, ptrdiff_t> best{0, 0};
  for (size_t i = 0; i < std::min(rows.size(), kRowsNearTheTop); ++i) {
    const Row& row = rows[i];
    if (has_number(row) && row.size() >= width && !row[0].starts_with('#')) break;
    ptrdiff_t known = 0;
    for (size_t column = 0; column < row.size(); ++column) {
      const auto recurs = [&](const Row& other) {
        return other.size() > column && other[column] == row[column] && other != row;
      };
      if (std::ranges::count(known_columns, column_key(row[column])) > 0 && std::ranges::none_of(rows, recurs)) ++known;
    }
    // Any sentence has cells when spaces separate them.
    const bool fits = row.size() == width || (!spaced && (row.size() > width || known >= 2));
    if (const std::pair fit{known, known - std::ssize(row)}; fits && !has_number(row) && fit > best) {
      best = fit;
      header = i;
    }
  }
  return header;
}

}  // namespace

// The first separator that most lines have. A comma may also be a decimal point.
void TableReader::guess_separator(const std::vector<std::string>& lines) {
  constexpr size_t kLinesJudged = 200;
  const size_t judged = std::min(lines.size(), kLinesJudged);
  const auto lines_with = [&](char separator) {
    return std::count_if(lines.data(), lines.data() + judged, [&](const std::string& line) {
      return split(line, separator) && size_ > 1 && !line.starts_with("sep=");
    });
  };
  const auto comma_is_a_point = [&](const std::string& line) {
    split(line, ' ');
    const auto plain = [](std::string_view cell) { return !cell.contains(',') || parse_number(cell); };
    return (size_ > 1 || !lines[0].contains(',')) && std::ranges::all_of(cells_, plain);
  };
  ptrdiff_t most = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (separator == ',' && std::all_of(lines.data(), lines.data() + judged, comma_is_a_point)) continue;
    if (const ptrdiff_t count = lines_with(separator); count > most) {
      most = count;
      separator_ = separator;
    }
    if (static_cast<size_t>(2 * most) > judged) break;
  }
  // Kaldi's tools take tabs and spaces alike, so files come with both: a tab before the score alone, or between the
  // ids.
  const auto mixed = [&](const std::string& line) {
    const auto numbers = [&](char separator) {
      split(line, separator);
      return std::ranges::count_if(cells_, [](std::string_view cell) { return parse_number(cell).has_value(); });
    };
    const bool scored = numbers('\t') > 0;
    return size_ == 2 && numbers(' ') > 0 && (scored ? size_ == 3 : size_ >= 3) && line.contains('.');
  };
  if (separator_ == '\t' && std::all_of(lines.data(), lines.data() + judged, mixed)) separator_ = ' ';
}

TableReader::TableReader(const Path& path, std::span<const std::string_view> known_columns,
                         const std::function<bool(const Rows& rows)>& is_header)
    : lines_(path) {
  constexpr size_t kMostBytesSampled = size_t{1} << 20;
  std::vector<std::string> lines;
  std::vector<size_t> lines_before;
  for (size_t before = 0; lines.size() < kLinesSampled && (lines_.position() < kMostBytesSampled || lines.size() < 3) &&
                          next_line_or_more();
       before = lines_.number()) {
    if (trimmed(line_).find_first_not_of(",;|\t \"") == std::string_view::npos) continue;
    // A header may stand as a comment.
    if (line_.starts_with("# ") && lines.size() >= kRowsNearTheTop) continue;
    lines.emplace_back(line_.starts_with("# ") ? fmt::format("#{}", trimmed(line_.substr(1))) : std::string(line_));
    lines_before.push_back(before);
  }
  guess_separator(lines);
  std::map<size_t, size_t> widths;
  for (const std::string& line : lines) {
    split(line, separator_);
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    sample_.emplace_back(cells_.begin(), cells_.end());
    if (!line.starts_with('#')) ++widths[cells_.size()];
  }
  const size_t width = usual_width(widths);
  const auto is_remark = [](const Row& row) { return row.empty() || row[0].starts_with('#'); };

  std::optional<size_t> header = named_header(sample_, width, separator_ == ' ', known_columns);
  size_t top = header.value_or(0);
  const auto is_title = [&](const Row& row) {
    return row.size() < width ||
           (row.size() > width && separator_ == ' ' && !parse_number(row[0]) && !parse_number(row.back()));
  };
  while (!header && top < sample_.size() && (is_remark(sample_[top]) || is_title(sample_[top]))) ++top;
  title_lines_ = top - std::count_if(sample_.data(), sample_.data() + top, is_remark);
  sample_.erase(sample_.begin(), sample_.begin() + static_cast<ptrdiff_t>(top));
  const size_t lines_above = top < lines_before.size() ? lines_before[top] : lines_.number();
  if (header || (!sample_.empty() && is_header(sample_))) {
    const Row names = sample_.front();
    for (const std::string& name : names) columns_.push_back(column_key(name));
    std::erase(sample_, names);
    refuse_too_many_columns();
  }
  std::erase_if(sample_, [&](const Row& row) { return row.empty() || (is_remark(row) && row.size() != width); });
  lines_.rewind();
  while (lines_.number() < lines_above) lines_.next(line_);
  if (has_header()) next_line_or_more();
}

}  // namespace earmark
