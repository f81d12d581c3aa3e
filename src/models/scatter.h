#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/matrix.h"

namespace earmark {

// Labeled vectors, taken apart into what differs between speakers and within them.
struct Scatter {
  // `speakers` has a number for each row.
  Scatter(const Matrix& vectors, std::span<const uint32_t> speakers);

  std::vector<float> mean;  // of the speakers' means
  Matrix speaker_means;     // less that
  std::vector<size_t> counts;
  Matrix deviations;   // of each vector from its speaker's mean, where the speaker has others
  size_t freedom = 0;  // how many of those are independent

  // Covariances. `ridge` is added to the diagonal, as a share of its mean.
  Matrix between(double ridge = 0) const;
  Matrix within(double ridge = 0) const;
};

void add_ridge(Matrix& covariance, double share);

}  // namespace earmark
