#pragma once

#include <cstddef>
#include <vector>

#include "models/scatter.h"

// Ways to make vectors tell more of the speaker and less of the recording.
namespace earmark {

// Its parts apply in this order, and an empty one is skipped.
struct Projection {
  std::vector<float> mean{};     // taken away
  std::vector<float> factors{};  // for each dimension
  Matrix nuisance{};             // x becomes x - N' N x
  Matrix axes{};                 // x becomes A x
  bool unit_length = true;

  void apply(Matrix& vectors, int threads = 1) const;
};

Projection centering(const Matrix& vectors);
Projection standardizing(const Matrix& vectors);

// Each dimension in units of its within-speaker deviation, and weighted by how much of its variance is the speaker's.
Projection reliability_weights(const Scatter& scatter);

// Nuisance attribute projection (Solomonoff, Campbell and Boardman, 2005) of the `rank` leading within-speaker
// directions. With `softness`, one of variance v is only scaled by sqrt(softness / (softness + v)): WCCN for vectors
// too long to have a covariance.
Projection nuisance_projection(const Scatter& scatter, size_t rank, double softness, int threads);

// Linear discriminant analysis, to at most `dimensions`.
Projection discriminant_axes(const Scatter& scatter, size_t dimensions, double ridge);

// Within-class covariance normalization (Hatch, Kajarekar and Stolcke, 2006).
Projection within_class_whitening(const Scatter& scatter, double ridge);

}  // namespace earmark
