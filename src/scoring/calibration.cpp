#include "scoring/calibration.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "base/parallel.h"

#include "math/statistics.h"
#include "scoring/calibration_parts.h"

namespace earmark {

namespace {

// A slight trait, such as a thin microphone, is shared by one person's recordings far more often than by two people's.
// Holding it against the pair, as a fault in both sides deserves, would count against true speakers. So only the
// threshold, which has to err toward caution, follows slight traits.
Terms llr_terms(const Traits& a, const Traits& b) { return terms_of(a.marked(b), b.marked(a)); }

Tail tail_of(const Calibration& lines, const Traits& a, const Traits& b) {
  const Terms terms = terms_of(a, b);
  const double least_gap = std::abs(lines.rare[0] - lines.common[0]) * kConstantTerm / 4.0;
  const double common = dot(lines.common, terms);
  return {common, std::max(least_gap, dot(lines.rare, terms) - common)};
}

// Moves the weights from `first` up to `last` so that `share_above` of the trials score above the line.
void fit_quantile(std::span<const CalibrationTrial> trials, double share_above, double ridge, size_t first, size_t last,
                  Terms& line) {
  Matrix terms(trials.size(), last - first);
  std::vector<float> residuals;
  for (const CalibrationTrial& trial : trials) {
    const Terms all = terms_of(*trial.enrolled, *trial.test);
    std::ranges::copy(std::span(all).subspan(first, last - first), terms.row(residuals.size()).begin());
    residuals.push_back(static_cast<float>(trial.score - dot(all, line)));
  }
  // In units of the scores' spread, so that one strength of ridge suits every scale.
  const double deviation = moments(residuals).deviation + 1e-6;
  constexpr double kSoftness = 0.03;
  const double weight = 1 / (share_above * static_cast<double>(trials.size()));
  const auto loss = [&](size_t i, double at) {
    return quantile_loss(at, residuals[i] / deviation, share_above, kSoftness, weight);
  };
  add_scaled(std::span(line).subspan(first, last - first),
             fit_linear(terms, loss, std::vector<float>(last - first), ridge), deviation);
}

Terms level_line(std::span<const CalibrationTrial> trials, double share_above) {
  std::vector<float> scores(trials.size());
  std::ranges::transform(trials, scores.begin(), &CalibrationTrial::score);
  return {quantile(scores, 1 - share_above) / kConstantTerm};
}

// Children's and learners' recordings differ from the rest in more than their speakers; they are shorter, for one.
// Fitting them apart keeps the blame for their high scores off duration, and on the cues.
Terms fit_tail(std::span<const CalibrationTrial> nontargets, double rate, const Terms* prior, double ridge) {
  const auto usual_end = std::ranges::find(nontargets, true, &CalibrationTrial::cued);
  const std::span usual(nontargets.begin(), usual_end);
  const std::span cued(usual_end, nontargets.end());
  Terms line = prior != nullptr ? *prior : level_line(usual, rate);
  fit_quantile(usual, rate, ridge, 0, cued.empty() ? kTerms : kTerms - kCueTerms, line);
  // The cues stir for some usual voices too, so each part has to answer to the other.
  for (int round = 0; round < 2 && !cued.empty(); ++round) {
    fit_quantile(cued, rate, ridge, kTerms - kCueTerms, kTerms, line);
    fit_quantile(usual, rate, ridge, 0, kTerms - kCueTerms, line);
  }
  return line;
}

// Among few speakers, the one most alike pair is the whole of the rare tail. The common line rests on thirty times as
// many pairs, so the rare one leans on it, at the prior's distance.
void steady_rare_line(const Calibration& prior, size_t speakers, Calibration& fitted) {
  constexpr double kHalfTrustedPairs = 3;
  const double rare_pairs = Calibration::kRareRate * static_cast<double>(speakers * (speakers - 1)) / 2;
  const auto trust = static_cast<float>(rare_pairs / (rare_pairs + kHalfTrustedPairs));
  for (size_t t = 0; t < kTerms; ++t) {
    fitted.rare[t] = std::lerp(fitted.common[t] + prior.rare[t] - prior.common[t], fitted.rare[t], trust);
  }
}

void fit_llr(const CalibrationTrials& trials, const Calibration* prior, double ridge, Calibration& fitted) {
  constexpr size_t kMostNontargets = 400'000;
  const size_t targets = trials.targets.size();
  const size_t stride = trials.nontargets.size() / kMostNontargets + 1;
  const size_t nontargets = trials.nontargets.size() / stride;
  std::vector<float> scores(trials.nontargets.size());
  std::ranges::transform(trials.nontargets, scores.begin(), &CalibrationTrial::score);
  const auto [mean, deviation] = moments(scores);
  Matrix examples(targets + nontargets, 2 * kTerms);
  for (size_t i = 0; i < examples.rows(); ++i) {
    const CalibrationTrial& trial = i < targets ? trials.targets[i] : trials.nontargets[(i - targets) * stride];
    const Terms terms = llr_terms(*trial.enrolled, *trial.test);
    add_scaled(examples.row(i).first(kTerms), terms, (trial.score - mean) / deviation);
    add_scaled(examples.row(i).last(kTerms), terms, 1);
  }
  std::vector<float> weights(2 * kTerms);
  for (size_t t = 0; prior != nullptr && t < kTerms; ++t) {
    weights[t] = static_cast<float>(prior->slope[t] * deviation);
    weights[kTerms + t] = static_cast<float>(prior->offset[t] + prior->slope[t] * mean);
  }
  const auto loss = [&](size_t i, double at) {
    return llr_loss(at, i < targets, 0.5 / static_cast<double>(i < targets ? targets : nontargets));
  };
  weights = fit_linear(examples, loss, weights, ridge);
  for (size_t t = 0; t < kTerms; ++t) {
    fitted.slope[t] = static_cast<float>(weights[t] / deviation);
    fitted.offset[t] = static_cast<float>(weights[kTerms + t] - fitted.slope[t] * mean);
  }
}

}  // namespace

double Calibration::rarity(double score, const Traits& a, const Traits& b) const {
  return tail_of(*this, a, b).rarity(score);
}

Meaning Calibration::operator()(double score, const Traits& a, const Traits& b) const {
  const Tail tail = tail_of(*this, a, b);
  const double rarity = tail.rarity(score);
  const Terms terms = llr_terms(a, b);
  // Far from any conditions that were fitted, lines could cross; a higher score must still be stronger evidence.
  const double steepness = std::max(0.0, dot(slope, terms));
  const double llr = bounded_llr(steepness * score + dot(offset, terms), rarity);
  // The narrower the spread of strangers' ratios under these conditions, the more true speakers lie below even odds.
  const double strength = ramp(steepness * tail.deviation, 2.7, 3.3);
  return {llr, rarity, std::lerp(-std::log(kSurestRejection), static_cast<double>(weakest_rejection), strength),
          steepness * tail.deviation};
}

Calibration fit_calibration(CalibrationTrials trials, const Calibration* prior, int threads) {
  std::ranges::stable_partition(trials.nontargets, [](const CalibrationTrial& trial) { return !trial.cued; });
  // Trials are many, but what they tell grows with the speakers.
  const double trust = (prior != nullptr ? 10.0 : 1.0) / static_cast<double>(trials.speakers);
  constexpr double kLlrRidge = 0.02;
  constexpr double kTailRidge = 1;
  Calibration fitted;
  const auto tail = [&](Terms Calibration::* part, double rate) {
    fitted.*part = fit_tail(trials.nontargets, rate, prior != nullptr ? &(prior->*part) : nullptr, kTailRidge * trust);
  };
  const std::array<std::function<void()>, 3> parts = {[&] { fit_llr(trials, prior, kLlrRidge * trust, fitted); },
                                                      [&] { tail(&Calibration::rare, Calibration::kRareRate); },
                                                      [&] { tail(&Calibration::common, Calibration::kCommonRate); }};
  parallel_for(parts.size(), threads, [&](size_t i) { parts[i](); });
  if (prior != nullptr) steady_rare_line(*prior, trials.speakers, fitted);

  std::vector<float> llrs;
  llrs.reserve(trials.targets.size());
  for (const CalibrationTrial& trial : trials.targets) {
    llrs.push_back(static_cast<float>(fitted(trial.score, *trial.enrolled, *trial.test).llr));
  }
  fitted.weakest_rejection = weakest_rejection_of(llrs);
  return fitted;
}

}  // namespace earmark
