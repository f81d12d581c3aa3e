#include "math/matrix.h"

#include <dnnl.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "math/vector_kernels.h"

namespace earmark {

Matrix::Matrix(size_t columns, std::vector<float> values)
    : rows_(columns == 0 ? 0 : values.size() / columns), columns_(columns), values_(std::move(values)) {}

void Matrix::append(std::span<const float> row) {
  if (rows_ == 0) columns_ = row.size();
  if (row.size() != columns_) throw Error("a row of {} values does not fit {} columns", row.size(), columns_);
  values_.insert(values_.end(), row.begin(), row.end());
  ++rows_;
}

Matrix row_products(const Matrix& left, const Matrix& right) {
  Matrix products(left.rows(), right.rows());
  if (products.values().empty()) return products;
  if (left.columns() != right.columns()) {
    throw Error("cannot multiply rows of {} and {} values", left.columns(), right.columns());
  }
  // Callers own the threads. The limit is per thread, and is put back for the program that links us.
  const int limit = omp_get_max_threads();
  omp_set_num_threads(1);
  const auto depth = static_cast<dnnl_dim_t>(left.columns());
  const auto width = static_cast<dnnl_dim_t>(right.rows());
  const dnnl_status_t status =
      dnnl_sgemm('N', 'T', static_cast<dnnl_dim_t>(left.rows()), width, depth, 1, left.values().data(), depth,
                 right.values().data(), depth, 0, products.values().data(), width);
  omp_set_num_threads(limit);
  if (status != dnnl_success) throw Error("a matrix product failed with oneDNN status {}", static_cast<int>(status));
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

void normalize(std::span<float> values) {
  if (const double length = std::sqrt(dot(values, values)); length > 0) scale(values, 1 / length);
}

bool all_finite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

}  // namespace earmark
