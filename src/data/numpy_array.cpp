#include "data/numpy_array.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"

namespace earmark {
namespace {

using namespace std::string_literals;

constexpr size_t kMostValues = 2'000'000'000;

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

}  // namespace

bool is_numpy_file(const Path& path) {
  const std::string name = ascii_lower(path.string());
  return name.ends_with(".npy") || name.ends_with(".npy.gz");
}

template <typename Number>
NumberArray<Number> read_numpy_array(UnzippedFile& file) {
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
  const bool fits = rows >= 1 && columns >= 1 && rows * columns <= kMostValues;
  if (known == kTypes.end() || !fits) {
    throw InputError("{}: it has to be an array of numbers with one or two dimensions, and {} values at most",
                     file.name(), with_commas(kMostValues));
  }

  NumberArray<Number> array{.columns = static_cast<size_t>(columns)};
  const auto width = static_cast<size_t>(type[2] - '0');
  // Block by block: the header's word is no reason to allocate.
  for (const auto count = static_cast<size_t>(rows * columns); array.values.size() < count;) {
    std::string block = read(std::min<size_t>(1 << 16, count - array.values.size()) * width);
    if (type[0] == '<' && type[1] == 'f' && width == sizeof(Number)) {
      const std::vector<Number> values = values_of<Number>(block);
      array.values.insert(array.values.end(), values.begin(), values.end());
      continue;
    }
    for (char* bytes = block.data(); bytes < block.data() + block.size(); bytes += width) {
      if (type[0] == '>') std::reverse(bytes, bytes + width);
      array.values.push_back(static_cast<Number>(known->second(bytes)));
    }
  }
  if (field("'fortran_order': ", ',') == "True") {
    const std::vector<Number> by_column = array.values;
    for (size_t i = 0; i < by_column.size(); ++i) {
      array.values[i] = by_column[i % array.columns * static_cast<size_t>(rows) + i / array.columns];
    }
  }
  return array;
}

template NumberArray<double> read_numpy_array(UnzippedFile& file);

Matrix read_numpy_matrix(const Path& path) {
  UnzippedFile file(path);
  NumberArray<float> array = read_numpy_array<float>(file);
  const size_t columns = array.columns == 1 ? array.values.size() : array.columns;
  return {columns, std::move(array.values)};
}

std::string numpy_header(size_t rows, size_t columns) {
  constexpr size_t kHeaderSize = 128;
  std::string header = "\x93NUMPY\x01\x00"s;
  header += bytes_of(std::array<uint16_t, 1>{static_cast<uint16_t>(kHeaderSize - header.size() - 2)});
  header += fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  header.resize(kHeaderSize - 1, ' ');
  return header + '\n';
}

}  // namespace earmark
