#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "math/matrix.h"

namespace earmark {

// A loss and its first two derivatives at one prediction.
struct Loss {
  double value;
  double slope;
  double curvature;
};

using LossOf = std::function<Loss(size_t example, double prediction)>;

// The weights w that minimize the sum of `loss(i, examples[i] . w)` plus ridge / 2 * |w - prior|^2, by Newton's method.
// The loss is convex.
std::vector<float> fit_linear(const Matrix& examples, const LossOf& loss, std::span<const float> prior, double ridge);

Loss square_loss(double prediction, double value, double weight);

// Of a prediction in log odds.
Loss logistic_loss(double prediction, bool positive, double weight);

// Least where `share_above` of the values lie above the prediction. Its corner is rounded over `softness`.
Loss quantile_loss(double prediction, double value, double share_above, double softness, double weight);

}  // namespace earmark
