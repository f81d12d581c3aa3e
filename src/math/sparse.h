#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/matrix.h"

namespace earmark {

// In any order. No index comes twice.
struct SparseVector {
  std::vector<uint32_t> indexes;
  std::vector<float> values;

  size_t size() const { return indexes.size(); }
};

using SparseRows = std::span<const SparseVector* const>;

std::vector<const SparseVector*> pointers_to(std::span<const SparseVector> rows);

// By index, after which dense vectors are read in order.
void sort(SparseVector& vector);

float dot(const SparseVector& sparse, std::span<const float> dense);
void add_scaled(std::span<float> sum, const SparseVector& values, double weight);

// Rows laid out for dot products with many others. The dimensions that many of them have go through a matrix product,
// and each of the rest has a list of its rows.
class SparseIndex {
 public:
  SparseIndex() = default;
  SparseIndex(SparseRows rows, size_t dimensions);

  // A row for each of `others`, and a column for each of the index's rows.
  Matrix products(SparseRows others, int threads = 1) const { return products(others, threads, false); }

  // The same of its own rows, in half the time.
  static Matrix kernel(SparseRows rows, size_t dimensions, int threads = 1);

 private:
  Matrix products(SparseRows others, int threads, bool lower_only) const;

  struct Place {
    uint32_t first;  // in `entries_`, or for a common dimension its column of `common_`
    uint32_t count;  // kCommon for a common one
  };

  struct Entry {
    uint32_t row;
    float value;
  };

  static constexpr uint32_t kCommon = ~uint32_t{0};

  std::vector<Place> places_;
  std::vector<Entry> entries_;
  Matrix common_;
};

// Element (i, j) is the dot product of `left[i]` and `right[j]`.
Matrix sparse_products(SparseRows left, SparseRows right, size_t dimensions, int threads = 1);

// Adds up sparse vectors in time that does not depend on the dimensions.
class SparseSum {
 public:
  void add(uint32_t index, float value) {
    if (index >= places_.size()) places_.resize(2 * size_t{index} + 1);
    uint32_t& place = places_[index];
    if (place == 0) {
      sum_.indexes.push_back(index);
      sum_.values.push_back(0);
      place = static_cast<uint32_t>(sum_.size());
    }
    sum_.values[place - 1] += value;
  }

  void add(const SparseVector& vector, double weight);

  // And starts again from zero.
  SparseVector take();

 private:
  SparseVector sum_;
  std::vector<uint32_t> places_;  // in `sum_`, from 1
};

}  // namespace earmark
