#include "neural/batch_norm.h"

#include <algorithm>
#include <cmath>

#include "math/statistics.h"

namespace earmark {

Affine batch_norm(const Weights& weights, const std::string& name) {
  constexpr float kEpsilon = 1e-5F;
  const auto mean = weights[name + ".running_mean"].values;
  const auto variance = weights[name + ".running_var"].values;
  Affine affine{std::vector<float>(mean.size(), 1), std::vector<float>(mean.size())};
  if (weights.has(name + ".weight")) {
    std::ranges::copy(weights[name + ".weight"].values, affine.scale.begin());
    std::ranges::copy(weights[name + ".bias"].values, affine.shift.begin());
  }
  for (size_t c = 0; c < mean.size(); ++c) {
    affine.scale[c] /= std::sqrt(variance[c] + kEpsilon);
    affine.shift[c] -= mean[c] * affine.scale[c];
  }
  return affine;
}

ChannelMoments ChannelMoments::after_batch_norm(const Weights& weights, const std::string& name) {
  const auto shift = weights[name + ".bias"].values;
  const auto variance = weights[name + ".running_var"].values;
  ChannelMoments spread{{shift.begin(), shift.end()}, batch_norm(weights, name).scale};
  for (size_t c = 0; c < shift.size(); ++c) spread.variance[c] *= spread.variance[c] * variance[c];
  return spread;
}

ChannelMoments ChannelMoments::rectified() const {
  ChannelMoments result = *this;
  for (size_t c = 0; c < mean.size(); ++c) {
    const double m = mean[c];
    const double deviation = std::sqrt(variance[c]) + 1e-12;
    const double above_zero = normal_cdf(m / deviation);
    const double density = deviation * normal_density(m / deviation);
    const double first = m * above_zero + density;
    result.mean[c] = static_cast<float>(first);
    result.variance[c] =
        static_cast<float>(std::max(0.0, (m * m + variance[c]) * above_zero + m * density - first * first));
  }
  return result;
}

ChannelMoments ChannelMoments::plus(const ChannelMoments& other) const {
  ChannelMoments sum = *this;
  for (size_t c = 0; c < mean.size(); ++c) {
    sum.mean[c] += other.mean[c];
    sum.variance[c] += other.variance[c];
  }
  return sum;
}

Coding ChannelMoments::coding(Precision precision) const {
  // Activations have long tails, and clipping one costs more than coarser steps do.
  const float deviations = precision == Precision::int8 ? 12 : 32;
  std::vector<float> limits(mean.size());
  for (size_t c = 0; c < mean.size(); ++c) {
    const float deviation = std::sqrt(variance[c]);
    limits[c] = std::max({mean[c] + deviations * deviation, deviation, 1e-6F});
  }
  // The steps are folded into the weights, so uneven steps make uneven weights: meet halfway.
  const float widest = std::ranges::max(limits);
  for (float& limit : limits) limit = std::sqrt(limit * widest);
  return {precision, limits, rectified().mean};
}

}  // namespace earmark
