#pragma once

#include <span>
#include <vector>

#include "math/matrix.h"

namespace earmark {

// How much a voice sounds like those of one kind, from 0 to 1.
struct VoiceCue {
  std::vector<float> weights;
  float bias = 0;

  float operator()(std::span<const float> voice_shape) const;

  // By logistic regression. Each row's importance is positive for that kind and negative for the rest.
  static VoiceCue fit(const Matrix& voice_shapes, std::span<const float> importance);
};

}  // namespace earmark
