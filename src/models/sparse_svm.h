#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "math/sparse.h"

namespace earmark {

struct SvmExample {
  const SparseVector* vector;
  bool positive;
  float cost;
};

// A linear SVM with the squared hinge, by dual coordinate descent (Hsieh and others, 2008): the weights, then the bias.
// LIBLINEAR has the same method, but draws from the process's one `rand`, so threads would change its answer.
std::vector<float> fit_sparse_svm(std::span<const SvmExample> examples, size_t dimensions, float tolerance = 0.1F);

}  // namespace earmark
