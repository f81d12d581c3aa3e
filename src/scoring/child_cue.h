#pragma once

#include <span>
#include <vector>

#include "math/matrix.h"

namespace earmark {

// How much a voice sounds like a child's, from its shape. The networks heard few children, and take them for each other.
struct ChildCue {
  std::vector<float> weights;
  float bias = 0;

  float operator()(std::span<const float> voice_shape) const;

  // By logistic regression. Each row's importance is positive for a child and negative for an adult.
  static ChildCue fit(const Matrix& voice_shapes, std::span<const float> importance);
};

}  // namespace earmark
