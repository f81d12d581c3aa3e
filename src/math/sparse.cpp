#include "math/sparse.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/parallel.h"
#include "math/large_vector.h"
#include "math/scan_kernels.h"

namespace earmark {

std::vector<const SparseVector*> pointers_to(std::span<const SparseVector> rows) {
  std::vector<const SparseVector*> pointers(rows.size());
  std::ranges::transform(rows, pointers.begin(), [](const SparseVector& row) { return &row; });
  return pointers;
}

void sort(SparseVector& vector) {
  std::vector<uint64_t> entries(vector.size());
  for (size_t n = 0; n < entries.size(); ++n)
    entries[n] = uint64_t{vector.indexes[n]} << 32 | std::bit_cast<uint32_t>(vector.values[n]);
  kernels::sort(entries);
  for (size_t n = 0; n < entries.size(); ++n) {
    vector.indexes[n] = static_cast<uint32_t>(entries[n] >> 32);
    vector.values[n] = std::bit_cast<float>(static_cast<uint32_t>(entries[n]));
  }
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

SparseIndex::SparseIndex(SparseRows rows, size_t dimensions) : places_(dimensions) {
  for (const SparseVector* row : rows) {
    for (const uint32_t index : row->indexes) ++places_[index].count;
  }
  const size_t fewest_common = std::max<size_t>(12, rows.size() / 7);
  uint32_t common = 0;
  uint32_t entries = 0;
  for (Place& place : places_) {
    const uint32_t count = place.count;
    place = count >= fewest_common ? Place{common++, kCommon} : Place{std::exchange(entries, entries + count), 0};
  }
  reserve_large(entries_, entries);
  entries_.resize(entries);
  common_ = Matrix(rows.size(), common);
  for (uint32_t r = 0; r < rows.size(); ++r) {
    for (size_t n = 0; n < rows[r]->size(); ++n) {
      Place& place = places_[rows[r]->indexes[n]];
      if (place.count == kCommon) {
        common_.row(r)[place.first] = rows[r]->values[n];
      } else {
        entries_[place.first + place.count++] = {r, rows[r]->values[n]};
      }
    }
  }
}

Matrix SparseIndex::products(SparseRows others, int threads, bool lower_only) const {
  constexpr size_t kBatch = 192;
  Matrix products(others.size(), common_.rows());
  parallel_runs(others.size(), kBatch, threads, [&](size_t first, size_t end) {
    // One more column takes what is not common, so that sorting the two kinds needs no branch.
    Matrix dense(end - first, common_.columns() + 1);
    std::vector<std::pair<Place, float>> rare;
    const size_t rows = lower_only ? end : common_.rows();
    for (size_t i = first; i < end; ++i) {
      const SparseVector& other = *others[i];
      rare.resize(std::max(rare.size(), other.size()));
      size_t count = 0;
      float* row = dense.row(i - first).data();
      for (size_t n = 0; n < other.size(); ++n) {
        const Place place = places_[other.indexes[n]];
        row[place.count == kCommon ? place.first : common_.columns()] = other.values[n];
        rare[count] = {place, other.values[n]};
        count += place.count - 1 < kCommon - 1 ? 1 : 0;
      }
      float* sums = products.row(i).data();
      for (size_t n = 0; n < count; ++n) {
        constexpr size_t kAhead = 6;
        if (n + kAhead < count) __builtin_prefetch(&entries_[rare[n + kAhead].first.first]);
        const auto [place, value] = rare[n];
        for (const Entry& entry : std::span(&entries_[place.first], place.count)) {
          if (entry.row >= rows) break;
          sums[entry.row] += value * entry.value;
        }
      }
    }
    multiply(Operand(dense).column_range(0, common_.columns()), Operand(common_).row_range(0, rows).transposed(),
             products.row(first).data(), products.columns(), 1);
  });
  return products;
}

Matrix SparseIndex::kernel(SparseRows rows, size_t dimensions, int threads) {
  Matrix kernel = SparseIndex(rows, dimensions).products(rows, threads, true);
  const Matrix upper = transpose(kernel);
  for (size_t i = 0; i < rows.size(); ++i) std::ranges::copy(upper.row(i).subspan(i), &kernel.row(i)[i]);
  return kernel;
}

Matrix sparse_products(SparseRows left, SparseRows right, size_t dimensions, int threads) {
  if (left.size() == 1) {
    std::vector<float> dense(dimensions);
    add_scaled(dense, *left.front(), 1);
    Matrix products(1, right.size());
    std::ranges::transform(right, products.values().begin(), [&](const SparseVector* row) { return dot(*row, dense); });
    return products;
  }
  if (right.size() < left.size()) return SparseIndex(right, dimensions).products(left, threads);
  return transpose(SparseIndex(left, dimensions).products(right, threads));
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
