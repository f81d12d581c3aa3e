#pragma once

#include <span>
#include <vector>

#include "math/matrix.h"

namespace earmark {

// Weights w for which w . row is a log likelihood ratio, by logistic regression with the classes weighted alike
// (Brummer and others, 2007). The last weight is the offset. `ridge` holds back the rest, in units of each column's
// spread.
std::vector<float> fit_fusion(const Matrix& targets, const Matrix& nontargets, double ridge);

inline double fused(std::span<const float> row, std::span<const float> weights) {
  return dot(row, weights) + weights.back();
}

}  // namespace earmark
