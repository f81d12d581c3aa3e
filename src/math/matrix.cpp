#include "math/matrix.h"

#include <dnnl.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "math/large_vector.h"
#include "math/vector_kernels.h"

namespace earmark {

Matrix::Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns) {
  reserve_large(values_, rows * columns);
  values_.resize(rows * columns);
}

Matrix::Matrix(size_t columns, std::vector<float> values)
    : rows_(columns == 0 ? 0 : values.size() / columns), columns_(columns), values_(std::move(values)) {}

void Matrix::append(std::span<const float> row) {
  if (rows_ == 0) columns_ = row.size();
  if (row.size() != columns_) throw Error("a row of {} values does not fit {} columns", row.size(), columns_);
  values_.insert(values_.end(), row.begin(), row.end());
  ++rows_;
}

Operand Operand::transposed() const {
  Operand turned = *this;
  std::swap(turned.rows, turned.columns);
  turned.by_column = !by_column;
  return turned;
}

Operand Operand::row_range(size_t first, size_t count) const {
  Operand part = *this;
  part.values += by_column ? first : first * stride;
  part.rows = count;
  return part;
}

void multiply(const Operand& left, const Operand& right, float* out, size_t stride, float keep) {
  if (left.rows == 0 || right.columns == 0) return;
  if (left.columns != right.rows) throw Error("cannot multiply rows of {} and {} values", left.columns, right.rows);
  if (left.columns == 0) return;
  // Callers own the threads. The limit is per thread, and is put back for the program that links us.
  const int limit = omp_get_max_threads();
  omp_set_num_threads(1);
  const auto size = [](size_t count) { return static_cast<dnnl_dim_t>(count); };
  const dnnl_status_t status = dnnl_sgemm(left.by_column ? 'T' : 'N', right.by_column ? 'T' : 'N', size(left.rows),
                                          size(right.columns), size(left.columns), 1, left.values, size(left.stride),
                                          right.values, size(right.stride), keep, out, size(stride));
  omp_set_num_threads(limit);
  if (status != dnnl_success) throw Error("a matrix product failed with oneDNN status {}", static_cast<int>(status));
}

void add_product(Matrix& sum, const Operand& left, const Operand& right, int threads) {
  const bool wide = right.columns > left.rows;
  const size_t longer = std::max(left.rows, right.columns);
  parallel_runs(longer, std::clamp<size_t>(longer / 8 / 64 * 64, 128, 2048), threads, [&](size_t first, size_t end) {
    multiply(wide ? left : left.row_range(first, end - first), wide ? right.column_range(first, end - first) : right,
             sum.values().data() + first * (wide ? 1 : sum.columns()), sum.columns(), 1);
  });
}

Matrix product(const Operand& left, const Operand& right, int threads) {
  Matrix result(left.rows, right.columns);
  add_product(result, left, right, threads);
  return result;
}

Matrix transpose(const Matrix& matrix) {
  constexpr size_t kTile = 16;
  Matrix turned(matrix.columns(), matrix.rows());
  for (size_t first = 0; first < matrix.rows(); first += kTile) {
    for (size_t c = 0; c < matrix.columns(); ++c) {
      for (size_t r = first; r < std::min(matrix.rows(), first + kTile); ++r) turned.row(c)[r] = matrix.row(r)[c];
    }
  }
  return turned;
}

Matrix side_by_side(const Matrix& left, const Matrix& right) {
  Matrix both(left.rows(), left.columns() + right.columns());
  for (size_t r = 0; r < both.rows(); ++r) {
    std::ranges::copy(right.row(r), std::ranges::copy(left.row(r), both.row(r).begin()).out);
  }
  return both;
}

Matrix row_products(const Matrix& left, const Matrix& right) {
  Matrix products(left.rows(), right.rows());
  multiply(left, Operand(right).transposed(), products.values().data(), products.columns());
  return products;
}

Matrix dot_products(std::span<const float* const> left, std::span<const float* const> right, size_t length) {
  Matrix products(left.size(), right.size());
  kernels::dot_products(left, right, length, products.values().data());
  return products;
}

std::vector<float> column_means(const Matrix& matrix) {
  std::vector<float> means(matrix.columns());
  kernels::sum_columns(matrix.values().data(), matrix.rows(), matrix.columns(), means.data());
  scale(means, 1.0 / static_cast<double>(std::max<size_t>(1, matrix.rows())));
  return means;
}

double dot(std::span<const float> a, std::span<const float> b) {
  // Short runs in floats are quick, and adding the runs in doubles keeps long sums exact enough.
  constexpr size_t kRun = 1024;
  double sum = 0;
  for (size_t i = 0; i < a.size(); i += kRun) sum += kernels::dot(&a[i], &b[i], std::min(kRun, a.size() - i));
  return sum;
}

void add_scaled(std::span<float> sum, std::span<const float> values, double weight) {
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += static_cast<float>(weight) * values[i];
}

void scale(std::span<float> values, double factor) {
  for (float& value : values) value *= static_cast<float>(factor);
}

void scale(std::span<float> values, std::span<const float> factors) {
  for (size_t i = 0; i < values.size(); ++i) values[i] *= factors[i];
}

void normalize(std::span<float> values) {
  if (const double length = std::sqrt(dot(values, values)); length > 0) scale(values, 1 / length);
}

bool all_finite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

}  // namespace earmark
