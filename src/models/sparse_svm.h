#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "math/mixture_kernels.h"
#include "math/sparse.h"

namespace earmark {

// A cost of zero leaves it out.
struct SvmExample {
  const SparseVector* vector;
  size_t owner;  // the one machine, if any, for which it is positive
  float cost_for_owner;
  float cost_for_others;
};

constexpr size_t kMostSvms = kernels::kGroup;

// Up to `kMostSvms` linear SVMs with the squared hinge, by dual coordinate descent (Hsieh and others, 2008). A row for
// each: the weights, then the bias. They share every pass over the examples, which LIBLINEAR's would not.
Matrix fit_sparse_svms(std::span<const SvmExample> examples, size_t machines, size_t dimensions,
                       float tolerance = 0.2F);

}  // namespace earmark
