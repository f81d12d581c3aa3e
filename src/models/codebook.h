#pragma once

#include <cstddef>
#include <vector>

#include "math/matrix.h"

namespace earmark {

struct Codebook {
  Matrix words;
  std::vector<size_t> nearest;  // each training row's word
};

// By Linde, Buzo and Gray (1980): from the mean, split each word and refine by k-means until there are `size`.
// `rows` is not empty.
Codebook fit_codebook(const Matrix& rows, size_t size);

}  // namespace earmark
