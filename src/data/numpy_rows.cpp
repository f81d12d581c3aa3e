#include "data/numpy_rows.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace earmark {
namespace {

std::vector<double> column_of(const NumberArray<double>& array, size_t column) {
  std::vector<double> values;
  for (size_t i = column; i < array.values.size(); i += array.columns) values.push_back(array.values[i]);
  return values;
}

CodedColumn labels_of(const std::vector<double>& numbers, const std::string& file_name) {
  CodedColumn labels{"label"};
  std::vector<double> seen;
  for (const double number : numbers) {
    const auto code = static_cast<size_t>(std::ranges::find(seen, number) - seen.begin());
    if (code == seen.size()) {
      if (code == 16)
        throw InputError("{}: a key holds labels such as 0 and 1, and this holds other numbers", file_name);
      seen.push_back(number);
      labels.values.push_back(fmt::format("{}", number));
    }
    labels.codes.push_back(static_cast<uint16_t>(code));
  }
  return labels;
}

}  // namespace

TrialRows read_numpy_rows(const Path& path, const LayoutHints& hints) {
  UnzippedFile file(path);
  NumberArray<double> array = read_numpy_array<double>(file);
  TrialRows rows{.name = file.name(), .summary = "an array of scores", .score_column = "score"};
  if (hints.is_key) {
    rows.labels = labels_of(array.values, rows.name);
    rows.summary = "an array of labels";
    rows.count = array.values.size();
    return rows;
  }
  for (size_t column = 0; array.columns == 2 && column < 2 && rows.scores.empty(); ++column) {
    const std::vector<double> numbers = column_of(array, column);
    if (!std::ranges::all_of(numbers, [](double number) { return number == 0 || std::abs(number) == 1; })) continue;
    rows.labels = labels_of(numbers, rows.name);
    rows.scores = column_of(array, 1 - column);
    rows.summary = fmt::format("scores in column {}, labels in column {}", 2 - column, column + 1);
  }
  if (!hints.score_column.empty()) {
    const double column = parse_number(hints.score_column).value_or(0);
    if (const bool exists = column >= 1 && column <= array.columns; !exists) {
      throw InputError("{}: there is no column '{}'; it has 1 to {}", rows.name, hints.score_column, array.columns);
    }
    rows.scores = column_of(array, static_cast<size_t>(column) - 1);
    rows.score_column = hints.score_column;
  }
  if (rows.scores.empty()) rows.scores = std::move(array.values);
  rows.count = rows.scores.size();
  return rows;
}

}  // namespace earmark
