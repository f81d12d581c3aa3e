#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace earmark {

// Row-major floats.
class Matrix {
 public:
  Matrix() = default;
  Matrix(size_t rows, size_t columns);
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

// A block of a matrix, as it is or transposed.
struct Operand {
  Operand(const Matrix& matrix) : Operand(matrix.values(), matrix.columns()) {}
  Operand(std::span<const float> values, size_t width)
      : values(values.data()), rows(width == 0 ? 0 : values.size() / width), columns(width), stride(width) {}

  Operand transposed() const;
  Operand row_range(size_t first, size_t count) const;
  Operand column_range(size_t first, size_t count) const { return transposed().row_range(first, count).transposed(); }

  const float* values;
  size_t rows;
  size_t columns;
  size_t stride;
  bool by_column = false;
};

// out = left right + keep out, for rows of `out` that lie `stride` apart.
void multiply(const Operand& left, const Operand& right, float* out, size_t stride, float keep = 0);

// These are cut into the same tiles whatever the threads, so the result is the same to the last bit.
void add_product(Matrix& sum, const Operand& left, const Operand& right, int threads = 1);
Matrix product(const Operand& left, const Operand& right, int threads = 1);

Matrix transpose(const Matrix& matrix);

// The columns of `left`, then those of `right`.
Matrix side_by_side(const Matrix& left, const Matrix& right);

// Element (i, j) is the dot product of row i of `left` and row j of `right`.
Matrix row_products(const Matrix& left, const Matrix& right);

std::vector<float> column_means(const Matrix& matrix);

double dot(std::span<const float> a, std::span<const float> b);

// The same as `row_products`, for rows of one length that lie anywhere. No element depends on the other rows.
Matrix dot_products(std::span<const float* const> left, std::span<const float* const> right, size_t length);

// sum += weight * values
void add_scaled(std::span<float> sum, std::span<const float> values, double weight);

void scale(std::span<float> values, double factor);
void scale(std::span<float> values, std::span<const float> factors);

// Scales to unit length, and leaves a zero vector as it is.
void normalize(std::span<float> values);

bool all_finite(std::span<const float> values);

}  // namespace earmark
