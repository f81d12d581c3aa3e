#include "tables.h"

#include <fmt/compile.h>

#include <cmath>
#include <variant>

#include "base/error.h"
#include "base/text.h"
#include "data/names.h"
#include "data/table.h"

namespace earmark::python {
namespace {

template <typename Number>
using Numbers = nb::ndarray<const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

class ColumnWriter {
 public:
  // A row with no text at all would be passed over, so a lone column spells its gaps out.
  ColumnWriter(nb::handle column, bool alone) : gap_(alone ? "nan" : "") {
    if (nb::isinstance<nb::list>(column)) {
      objects_ = column;
    } else if (!nb::try_cast(column, whole_numbers_, false)) {
      numbers_ = nb::cast<Numbers<double>>(column);
    }
  }

  void append(size_t row, std::string& text) {
    const auto end = std::back_inserter(text);
    if (objects_) {
      text += cell_of(objects_[row]);
    } else if (whole_numbers_.is_valid()) {
      fmt::format_to(end, FMT_COMPILE("{}"), whole_numbers_(row));
    } else if (std::isnan(numbers_(row))) {
      text += gap_;
    } else {
      fmt::format_to(end, FMT_COMPILE("{}"), numbers_(row));
    }
  }

 private:
  const std::string& cell_of(nb::object value) {
    if (value.is(last_)) return cell_;
    const nb::str spelled(value);
    const auto text = nb::cast<std::string_view>(spelled);
    // None, NaN, and pandas' NA and NaT.
    const bool absent = !nb::isinstance<nb::str>(value) && (is_missing(text) || text == "NaT");
    last_ = std::move(value);
    return cell_ = absent ? gap_ : table_cell(text);
  }

  std::string gap_;
  nb::handle objects_;
  Numbers<int64_t> whole_numbers_;
  Numbers<double> numbers_;
  nb::object last_;
  std::string cell_;
};

template <typename Owner, typename Number>
nb::object array_owned_by(std::unique_ptr<Owner> owner, Number* values, std::initializer_list<size_t> shape) {
  const nb::capsule keeper(owner.release(), [](void* held) noexcept { delete static_cast<Owner*>(held); });
  return nb::cast(nb::ndarray<nb::numpy, Number>(values, shape, keeper));
}

template <typename Number>
nb::object array_from(std::vector<Number> values) {
  auto owner = std::make_unique<std::vector<Number>>(std::move(values));
  std::vector<Number>& kept = *owner;
  return array_owned_by(std::move(owner), kept.data(), {kept.size()});
}

struct ReadColumn {
  std::string name;
  bool is_text;
  Names values{};
  std::vector<uint32_t> codes{};
  std::vector<double> numbers{};
};

std::vector<ReadColumn> read_columns(const Path& path, const std::set<std::string>& texts) {
  TableReader table(path, {"enroll", "test", "score", "path", "speaker", "voiced_seconds"});
  std::vector<ReadColumn> columns(table.columns().size());
  std::ranges::transform(table.columns(), columns.begin(),
                         [&](const std::string& name) { return ReadColumn{name, texts.contains(name)}; });
  while (table.next()) {
    for (size_t c = 0; ReadColumn& column : columns) {
      if (column.is_text) column.codes.push_back(column.values.add(table[c]));
      if (!column.is_text) column.numbers.push_back(plain_number(table[c]));
      ++c;
    }
  }
  return columns;
}

}  // namespace

Path hold_table(const std::string& name, const nb::dict& columns, api::HeldFiles& held) {
  std::vector<ColumnWriter> writers;
  std::string text;
  std::set<size_t> lengths;
  for (const auto& [title, column] : columns) {
    writers.emplace_back(column, columns.size() == 1);
    lengths.insert(nb::len(column));
    (text += table_cell(nb::cast<std::string_view>(title))) += '\t';
  }
  if (lengths.size() != 1) throw InputError("{}: it has no columns, or they differ in length", name);
  text.back() = '\n';
  Path path = held.add(name, "");
  for (size_t row = 0; row < *lengths.begin(); ++row) {
    for (ColumnWriter& writer : writers) {
      writer.append(row, text);
      text += '\t';
    }
    text.back() = '\n';
    if (text.size() < 1 << 20) continue;
    held.append(text);
    text.clear();
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  held.append(text);
  return path;
}

nb::dict read_table(const Path& path, const std::set<std::string>& texts) {
  std::vector<ReadColumn> columns;
  {
    const nb::gil_scoped_release unlocked;
    columns = read_columns(path, texts);
  }
  nb::dict table;
  for (ReadColumn& column : columns) {
    table[column.name.c_str()] = column.is_text
                                     ? nb::make_tuple(array_from(std::move(column.codes)), column.values.all())
                                     : array_from(std::move(column.numbers));
  }
  return table;
}

nb::object array_from(Matrix matrix) {
  auto owner = std::make_unique<Matrix>(std::move(matrix));
  Matrix& kept = *owner;
  return array_owned_by(std::move(owner), kept.values().data(), {kept.rows(), kept.columns()});
}

}  // namespace earmark::python
