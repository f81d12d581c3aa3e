#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace earmark {

// Row-major floats.
class Matrix {
 public:
  Matrix() = default;
  Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}
  Matrix(size_t columns, std::vector<float> values);

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }
  std::span<float> row(size_t index) { return values().subspan(index * columns_, columns_); }
  std::span<const float> row(size_t index) const { return values().subspan(index * columns_, columns_); }

  // The first row sets the width.
  void append(std::span<const float> row);

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<float> values_;
};

// Element (i, j) is the dot product of row i of `left` and row j of `right`.
Matrix row_products(const Matrix& left, const Matrix& right);

std::vector<float> column_means(const Matrix& matrix);

double dot(std::span<const float> a, std::span<const float> b);

// sum += weight * values
void add_scaled(std::span<float> sum, std::span<const float> values, double weight);

void scale(std::span<float> values, double factor);

// Scales to unit length, and leaves a zero vector as it is.
void normalize(std::span<float> values);

bool all_finite(std::span<const float> values);

}  // namespace earmark
