#include "models/sparse_svm.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"

namespace earmark {

std::vector<float> fit_sparse_svm(std::span<const SvmExample> examples, size_t dimensions, float tolerance) {
  constexpr int kMostRounds = 100;
  constexpr int kPassesOverSupport = 3;
  std::vector<float> weights(dimensions + 1);
  std::vector<float> amounts(examples.size());
  Random random(1);
  // Returns the most that any of them broke the optimum's conditions.
  const auto pass = [&](std::vector<uint32_t>& order) {
    random.shuffle(order);
    float worst = 0;
    for (const uint32_t i : order) {
      const SparseVector& vector = *examples[i].vector;
      const float sign = examples[i].positive ? 1 : -1;
      const float softness = 0.5F / examples[i].cost;
      const float slope = sign * (dot(vector, weights) + weights.back()) - 1 + softness * amounts[i];
      if (amounts[i] == 0 && slope >= 0) continue;
      worst = std::max(worst, std::abs(slope));
      const auto curvature = static_cast<float>(dot(vector.values, vector.values) + 1 + softness);
      const float step = std::max(-amounts[i], -slope / curvature);
      amounts[i] += step;
      add_scaled(weights, vector, sign * step);
      weights.back() += sign * step;
    }
    return worst;
  };
  std::vector<uint32_t> all(examples.size());
  std::iota(all.begin(), all.end(), 0);
  for (int round = 0; round < kMostRounds && pass(all) > tolerance; ++round) {
    std::vector<uint32_t> support = all;
    for (int again = 0; again < kPassesOverSupport; ++again) {
      std::erase_if(support, [&](uint32_t i) { return amounts[i] == 0; });
      if (pass(support) <= tolerance) break;
    }
  }
  return weights;
}

}  // namespace earmark
