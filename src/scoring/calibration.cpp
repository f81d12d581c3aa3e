#include "scoring/calibration.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "base/parallel.h"
#include "math/regression.h"
#include "math/statistics.h"

namespace earmark {
namespace {

// Scores are fitted in units of the strangers' spread, so that one strength of ridge suits every scale.
struct Scale {
  Moments strangers;

  float standard(float score) const { return static_cast<float>((score - strangers.mean) / strangers.deviation); }
};

Terms fit_quantile(const Matrix& terms, std::span<const float> scores, double share_above, const Terms* prior,
                   const Scale& scale, double ridge) {
  const auto deviation = static_cast<float>(scale.strangers.deviation);
  Terms start{quantile({scores.begin(), scores.end()}, 1 - share_above)};
  if (prior != nullptr) start = *prior;
  constexpr double kSoftness = 0.05;
  const double weight = 1 / (share_above * static_cast<double>(scores.size()) * deviation);
  const std::vector<float> weights = fit_linear(
      terms, [&](size_t i, double at) { return quantile_loss(at, scores[i], share_above, kSoftness * deviation, weight); },
      start, ridge / (deviation * deviation));
  std::ranges::copy(weights, start.begin());
  return start;
}

void fit_llr(const CalibrationTrials& trials, const Calibration* prior, const Scale& scale, double ridge, Calibration& fitted) {
  constexpr size_t kMostNontargets = 400'000;
  const size_t targets = trials.targets.size();
  const size_t stride = trials.nontargets.size() / kMostNontargets + 1;
  const size_t nontargets = trials.nontargets.size() / stride;
  Matrix examples(targets + nontargets, 2 * kTerms);
  for (size_t i = 0; i < examples.rows(); ++i) {
    const CalibrationTrial& trial = i < targets ? trials.targets[i] : trials.nontargets[(i - targets) * stride];
    const Terms terms = terms_of(*trial.enrolled, *trial.test);
    add_scaled(examples.row(i).first(kTerms), terms, scale.standard(trial.score));
    add_scaled(examples.row(i).last(kTerms), terms, 1);
  }
  const auto [mean, deviation] = scale.strangers;
  std::vector<float> weights(2 * kTerms);
  for (size_t t = 0; prior != nullptr && t < kTerms; ++t) {
    weights[t] = static_cast<float>(prior->slope[t] * deviation);
    weights[kTerms + t] = static_cast<float>(prior->offset[t] + prior->slope[t] * mean);
  }
  const auto loss = [&](size_t i, double at) {
    return logistic_loss(at, i < targets, 0.5 / static_cast<double>(i < targets ? targets : nontargets));
  };
  weights = fit_linear(examples, loss, weights, ridge);
  for (size_t t = 0; t < kTerms; ++t) {
    fitted.slope[t] = static_cast<float>(weights[t] / deviation);
    fitted.offset[t] = static_cast<float>(weights[kTerms + t] - fitted.slope[t] * mean);
  }
}

}  // namespace

double Calibration::llr(double score, const Terms& terms) const {
  // Whatever the conditions, a higher score is never weaker evidence.
  return std::max(0.0, dot(slope, terms)) * score + dot(offset, terms);
}

double Calibration::rarity(double score, const Terms& terms) const {
  static const double common_rarity = normal_upper_quantile(kCommonRate);
  static const double rare_rarity = normal_upper_quantile(kRareRate);
  // In conditions far from any that were fitted, the two lines could meet.
  const double least_gap = std::abs(rare[0] - common[0]) / 4;
  const double low = dot(common, terms);
  const double gap = std::max(least_gap, dot(rare, terms) - low);
  return common_rarity + (score - low) / gap * (rare_rarity - common_rarity);
}

Calibration fit_calibration(const CalibrationTrials& trials, const Calibration* prior, int threads) {
  Matrix terms(trials.nontargets.size(), kTerms);
  std::vector<float> scores;
  for (const CalibrationTrial& trial : trials.nontargets) {
    std::ranges::copy(terms_of(*trial.enrolled, *trial.test), terms.row(scores.size()).begin());
    scores.push_back(trial.score);
  }
  const Scale scale{moments(scores)};
  // Trials are many, but what they tell grows with the speakers.
  const double ridge = (prior != nullptr ? 0.2 : 0.002) / static_cast<double>(trials.speakers);
  constexpr double kTailRidge = 50;
  Calibration fitted;
  const auto fit_tail = [&](Terms Calibration::*part, double rate) {
    fitted.*part = fit_quantile(terms, scores, rate, prior != nullptr ? &(prior->*part) : nullptr, scale, kTailRidge * ridge);
  };
  const std::array<std::function<void()>, 3> parts = {[&] { fit_llr(trials, prior, scale, ridge, fitted); },
                                                      [&] { fit_tail(&Calibration::rare, Calibration::kRareRate); },
                                                      [&] { fit_tail(&Calibration::common, Calibration::kCommonRate); }};
  parallel_for(parts.size(), threads, [&](size_t i) { parts[i](); });
  return fitted;
}

}  // namespace earmark
