#include "data/numpy_rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/text.h"
#include "data/unzipped_file.h"

namespace earmark {
namespace {

using Convert = double (*)(const char*);

template <typename T>
double number_at(const char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

double half_at(const char* bytes) {
  const auto bits = static_cast<int>(number_at<uint16_t>(bytes));
  const int exponent = (bits >> 10) & 31;
  const double size =
      exponent == 31 ? NAN : std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return bits >> 15 != 0 ? -size : size;
}

constexpr std::array<std::pair<std::string_view, Convert>, 12> kTypes = {{{"f8", number_at<double>},
                                                                          {"f4", number_at<float>},
                                                                          {"f2", half_at},
                                                                          {"i8", number_at<int64_t>},
                                                                          {"i4", number_at<int32_t>},
                                                                          {"i2", number_at<int16_t>},
                                                                          {"i1", number_at<int8_t>},
                                                                          {"u8", number_at<uint64_t>},
                                                                          {"u4", number_at<uint32_t>},
                                                                          {"u2", number_at<uint16_t>},
                                                                          {"u1", number_at<uint8_t>},
                                                                          {"b1", number_at<uint8_t>}}};

struct NumberArray {
  std::vector<double> values;  // row by row
  size_t columns = 1;
};

NumberArray read_array(UnzippedFile& file) {
  const auto read = [&](size_t size) {
    std::string bytes(size, '\0');
    if (file.read(bytes.data(), size) < size) throw InputError("{}: this NumPy file is cut short", file.name());
    return bytes;
  };
  const std::string start = read(10);
  if (!start.starts_with("\x93NUMPY")) throw InputError("{}: this is not a NumPy array; use numpy.save", file.name());
  if (start[6] > 1) read(2);
  const std::string header = read(static_cast<size_t>(number_at<uint16_t>(&start[8])));
  const auto field = [&](std::string_view opening, char closing) {
    const size_t begin = std::min(header.size(), std::min(header.size(), header.find(opening)) + opening.size());
    return header.substr(begin, header.find(closing, begin) - begin);
  };
  const std::string type = field("'descr': '", '\'');
  const auto* known =
      std::ranges::find_if(kTypes, [&](const auto& entry) { return type.size() == 3 && type.ends_with(entry.first); });
  const std::string shape = field("'shape': (", ')');
  const size_t comma = std::min(shape.size(), shape.find(','));
  const double rows = parse_number(shape.substr(0, comma)).value_or(0);
  const std::string_view rest = trimmed(std::string_view(shape).substr(std::min(shape.size(), comma + 1)));
  const double columns = rest.empty() ? 1 : parse_number(rest).value_or(0);
  const bool fits = rows >= 1 && columns >= 1 && rows * columns <= kMostTrials;
  if (known == kTypes.end() || !fits) {
    throw InputError("{}: it has to be an array of numbers with one or two dimensions, and {} trials at most",
                     file.name(), with_commas(kMostTrials));
  }

  NumberArray array{.columns = static_cast<size_t>(columns)};
  const auto width = static_cast<size_t>(type[2] - '0');
  // Block by block: the header's word is no reason to allocate.
  for (const auto count = static_cast<size_t>(rows * columns); array.values.size() < count;) {
    std::string block = read(std::min<size_t>(1 << 16, count - array.values.size()) * width);
    for (char* bytes = block.data(); bytes < block.data() + block.size(); bytes += width) {
      if (type[0] == '>') std::reverse(bytes, bytes + width);
      array.values.push_back(known->second(bytes));
    }
  }
  if (field("'fortran_order': ", ',') == "True") {
    const std::vector<double> by_column = array.values;
    for (size_t i = 0; i < by_column.size(); ++i) {
      array.values[i] = by_column[i % array.columns * static_cast<size_t>(rows) + i / array.columns];
    }
  }
  return array;
}

std::vector<double> column_of(const NumberArray& array, size_t column) {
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

bool is_numpy_file(const Path& path) {
  const std::string name = ascii_lower(path.string());
  return name.ends_with(".npy") || name.ends_with(".npy.gz");
}

TrialRows read_numpy_rows(const Path& path, const LayoutHints& hints) {
  UnzippedFile file(path);
  NumberArray array = read_array(file);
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
