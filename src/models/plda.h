#pragma once

#include <span>
#include <vector>

#include "models/scatter.h"

namespace earmark {

// Two-covariance PLDA (Ioffe, 2006): a vector is the mean, plus a speaker's normal offset, plus a recording's.
struct PldaCovariances {
  Matrix between;
  Matrix within;

  // By EM.
  static PldaCovariances fit(const Scatter& scatter);
};

// The log likelihood ratio of two vectors, as the dot product of an enrolled row and a test row. The vectors are
// centered, on axes along which the within-speaker covariance is the identity and the other is `between`.
std::vector<float> plda_enrolled_row(std::span<const float> vector, std::span<const float> between);
std::vector<float> plda_test_row(std::span<const float> vector, std::span<const float> between);

}  // namespace earmark
