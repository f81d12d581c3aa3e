#include "scoring/calibration_parts.h"

#include <algorithm>
#include <cmath>

#include "math/statistics.h"
#include "scoring/calibration.h"

namespace earmark {
namespace {

// Now and then a true speaker scores like any stranger: a cold, a put-on voice, a wrong label. Allowing for that keeps
// those few trials from flattening the whole fit, and bounds the evidence against anyone at 200 to 1.
constexpr double kOddTargets = 0.005;

double with_odd_targets(double llr) { return std::log(kOddTargets) + softplus(llr + std::log(1 / kOddTargets - 1)); }

const double kCommonRarity = normal_upper_quantile(Calibration::kCommonRate);
const double kRarityGap = normal_upper_quantile(Calibration::kRareRate) - kCommonRarity;

}  // namespace

Tail::Tail(double common, double gap) : common(common), deviation(gap / kRarityGap) {}

double Tail::rarity(double score) const { return kCommonRarity + (score - common) / deviation; }

// A score that one stranger in n reaches is evidence of n to 1 at most.
double bounded_llr(double linear, double rarity) {
  return std::min(with_odd_targets(linear), -std::log(normal_cdf(-rarity)));
}

// By Gauss and Newton's approximation, which keeps the curvature positive.
Loss llr_loss(double linear, bool target, double weight) {
  const double gain = logistic(linear + std::log(1 / kOddTargets - 1));
  const Loss outer = logistic_loss(with_odd_targets(linear), target, weight);
  return {outer.value, outer.slope * gain, outer.curvature * gain * gain};
}

float weakest_rejection_of(const std::vector<float>& target_llrs) {
  constexpr double kMissRate = 0.018;
  return std::min(-std::log(4.0F), quantile(target_llrs, kMissRate));
}

double margin_for_few_pairs(size_t pairs) { return 3 / std::sqrt(static_cast<double>(pairs)) / kRarityGap; }

}  // namespace earmark
