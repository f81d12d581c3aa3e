#pragma once

#include <set>
#include <string>

#include "arguments.h"
#include "math/matrix.h"

// Columns in Python to and from the one table reader, so that a data frame is understood just as its file would be.
namespace earmark::python {

// Each column is an array of float64 or int64, or a list.
Path hold_table(const std::string& name, const nb::dict& columns, api::HeldFiles& held);

// Earmark's own output. A column of `texts` comes as its codes and their values, and any other as numbers.
nb::dict read_table(const Path& path, const std::set<std::string>& texts);

// NumPy takes over the memory.
nb::object array_from(Matrix matrix);

}  // namespace earmark::python
