#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "data/unzipped_file.h"
#include "math/matrix.h"

namespace earmark {

// By its name: .npy or .npy.gz.
bool is_numpy_file(const Path& path);

template <typename Number>
struct NumberArray {
  std::vector<Number> values;  // row by row
  size_t columns = 1;
};

// An array of any type of number, with one or two dimensions. `Number` is float or double.
template <typename Number>
NumberArray<Number> read_numpy_array(UnzippedFile& file);

// One dimension gives one row.
Matrix read_numpy_matrix(const Path& path);

// For float32 rows.
std::string numpy_header(size_t rows, size_t columns);

}  // namespace earmark
