#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/sparse.h"

namespace earmark {

// Each dimension's variances, of labeled sparse vectors.
struct SparseScatter {
  // `groups` has a number for each row, and a group's rows are neighbors.
  SparseScatter(std::span<const SparseVector> rows, std::span<const uint32_t> groups, size_t dimensions);

  std::vector<SparseVector> group_means;
  std::vector<float> within;  // zero if no group has two rows
  std::vector<float> total;
};

}  // namespace earmark
