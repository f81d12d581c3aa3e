#include "math/sparse.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "math/buffer.h"
#include "math/vector_kernels.h"

namespace earmark {
namespace {

using kernels::kGatheredWidth;

// Lays a group of left rows side by side, so that one pass over a right row meets them all.
Matrix products_by_groups(SparseRows left, SparseRows right, size_t dimensions, int threads, bool lower_only) {
  Matrix products(left.size(), right.size());
  parallel_runs(left.size(), kGatheredWidth, threads, [&](size_t first, size_t end) {
    // Only the dimensions that the group has get a row of the table, and the rest share row 0. So it fits a cache.
    thread_local std::vector<uint32_t> places;
    thread_local Buffer<float> room;
    places.assign(dimensions, 0);
    for (size_t i = first; i < end; ++i) {
      for (const uint32_t index : left[i]->indexes) places[index] = 1;
    }
    uint32_t used = 0;
    for (uint32_t& place : places) {
      used += place;
      place *= used;
    }
    float* table = room.reserve((used + 1) * kGatheredWidth);
    std::fill_n(table, (used + 1) * kGatheredWidth, 0.0F);
    for (size_t i = first; i < end; ++i) {
      for (size_t n = 0; n < left[i]->size(); ++n)
        table[places[left[i]->indexes[n]] * kGatheredWidth + i - first] = left[i]->values[n];
    }
    std::array<float, kGatheredWidth> sums;
    for (size_t j = 0; j < (lower_only ? end : right.size()); ++j) {
      kernels::gather_rows(table, places.data(), right[j]->indexes, right[j]->values.data(), sums.data());
      for (size_t i = first; i < end; ++i) products.row(i)[j] = sums[i - first];
    }
  });
  return products;
}

}  // namespace

std::vector<const SparseVector*> pointers_to(std::span<const SparseVector> rows) {
  std::vector<const SparseVector*> pointers(rows.size());
  std::ranges::transform(rows, pointers.begin(), [](const SparseVector& row) { return &row; });
  return pointers;
}

float dot(const SparseVector& sparse, std::span<const float> dense) {
  std::array<float, 4> sums{};
  size_t n = 0;
  for (; n + sums.size() <= sparse.size(); n += sums.size()) {
    for (size_t k = 0; k < sums.size(); ++k) sums[k] += sparse.values[n + k] * dense[sparse.indexes[n + k]];
  }
  for (; n < sparse.size(); ++n) sums[0] += sparse.values[n] * dense[sparse.indexes[n]];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void add_scaled(std::span<float> sum, const SparseVector& values, double weight) {
  for (size_t n = 0; n < values.size(); ++n) sum[values.indexes[n]] += static_cast<float>(weight) * values.values[n];
}

Matrix sparse_products(SparseRows left, SparseRows right, size_t dimensions, int threads) {
  return products_by_groups(left, right, dimensions, threads, false);
}

Matrix sparse_kernel(SparseRows rows, size_t dimensions, int threads) {
  Matrix kernel = products_by_groups(rows, rows, dimensions, threads, true);
  const Matrix upper = transpose(kernel);
  for (size_t i = 0; i < rows.size(); ++i) std::ranges::copy(upper.row(i).subspan(i), &kernel.row(i)[i]);
  return kernel;
}

void SparseSum::add(const SparseVector& vector, double weight) {
  for (size_t n = 0; n < vector.size(); ++n) add(vector.indexes[n], static_cast<float>(weight) * vector.values[n]);
}

SparseVector SparseSum::take() {
  for (const uint32_t index : sum_.indexes) places_[index] = 0;
  SparseVector sum = sum_;
  sum_.indexes.clear();
  sum_.values.clear();
  return sum;
}

}  // namespace earmark
