#include "scoring/word_calibration.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "math/statistics.h"
#include "scoring/calibration_parts.h"

namespace earmark {
namespace {

constexpr double kLeastSlope = 0.05;

using WordTerms = std::array<float, WordCalibration::kTerms>;

WordTerms terms_of(const Amounts& amounts, const Amounts& least, const Amounts& most) {
  const auto on_log_scale = [&](float Amounts::* amount) {
    const double low = std::log1p(least.*amount);
    return static_cast<float>(
        ramp(std::log1p(amounts.*amount), low, std::max<double>(low + 1, std::log1p(most.*amount))));
  };
  // One part of each follows the length all the way. The other is soon spent, as short texts are alike in being short.
  const auto parts_of = [&](float Amounts::* amount) {
    return std::pair{2 * on_log_scale(amount) - 1,
                     2 * std::sqrt(least.*amount / std::max(least.*amount, amounts.*amount))};
  };
  const auto [enrolled, enrolled_brief] = parts_of(&Amounts::enrolled);
  const auto [test, test_brief] = parts_of(&Amounts::test);
  const float several = 1 - 1 / std::min(amounts.texts, most.texts);
  // A finished model has more rivals than any that the held-out speakers met. Strangers' scores fall with one over the
  // root of that count, which can be carried a little way.
  const float farthest = std::max(least.rivals, most.rivals + 2 * (most.rivals - least.rivals));
  const float rivals = 3 - 3 * std::sqrt((1 + least.rivals) / (1 + std::clamp(amounts.rivals, least.rivals, farthest)));
  return {kConstantTerm,
          enrolled,
          test,
          enrolled_brief,
          test_brief,
          enrolled * test,
          enrolled_brief * test_brief,
          enrolled * test_brief,
          enrolled_brief * test,
          several,
          several * test,
          rivals,
          rivals * enrolled,
          rivals * test};
}

void find_range(std::span<const WordTrial> trials, WordCalibration& fitted) {
  for (const auto amount : {&Amounts::enrolled, &Amounts::test, &Amounts::rivals, &Amounts::texts}) {
    std::vector<float> seen(trials.size());
    std::ranges::transform(trials, seen.begin(), [&](const WordTrial& trial) { return trial.amounts.*amount; });
    fitted.least.*amount = quantile(seen, 0.01);
    fitted.most.*amount = quantile(seen, 0.99);
  }
}

std::vector<float> fit_tail(const Matrix& terms, const std::vector<float>& standard, double rate) {
  constexpr double kSoftness = 0.05;
  constexpr double kRidge = 0.05;
  Matrix few;
  for (size_t i = 0; i < terms.rows(); ++i) few.append(terms.row(i).first(WordCalibration::kTailTerms));
  const double weight = 1 / (rate * static_cast<double>(standard.size()));
  return fit_linear(
      few, [&](size_t i, double at) { return quantile_loss(at, standard[i], rate, kSoftness, weight); },
      std::array{quantile(standard, 1 - rate) / kConstantTerm, 0.0F, 0.0F}, kRidge);
}

void fit_strangers(std::span<const WordTrial> trials, WordCalibration& fitted) {
  constexpr double kRidge = 2e-4;
  Matrix terms;
  std::vector<float> scores;
  for (const WordTrial& trial : trials) {
    if (trial.target) continue;
    terms.append(terms_of(trial.amounts, fitted.least, fitted.most));
    scores.push_back(trial.score);
  }
  const double weight = 1 / static_cast<double>(scores.size());
  const auto overall = static_cast<float>(moments(scores).deviation + 1e-9);
  const std::vector<float> zeros(WordCalibration::kTerms);
  std::vector<float> level = zeros;
  level[0] = std::log(overall) / kConstantTerm;
  std::vector<float> units(scores.size(), overall);
  std::vector<float> residuals(scores.size());
  // The center has to be most exact where the unit is least, so each is fitted again to the other.
  for (int round = 0; round < 3; ++round) {
    const auto of_center = [&](size_t i, double at) {
      return square_loss(at, scores[i], weight * std::pow(overall / units[i], 2));
    };
    fitted.center = fit_linear(terms, of_center, zeros, kRidge);
    for (size_t i = 0; i < scores.size(); ++i)
      residuals[i] = scores[i] - static_cast<float>(dot(terms.row(i), fitted.center));
    const auto of_unit = [&](size_t i, double log_unit) {
      const double square = std::pow(residuals[i], 2) * std::exp(-2 * log_unit) + 1e-4;
      return Loss{weight * (log_unit + square / 2), weight * (1 - square), weight * 2 * square};
    };
    fitted.log_unit = fit_linear(terms, of_unit, level, kRidge);
    for (size_t i = 0; i < scores.size(); ++i)
      units[i] = static_cast<float>(std::exp(dot(terms.row(i), fitted.log_unit)));
  }
  std::ranges::transform(residuals, units, scores.begin(), std::divides());

  fitted.common = fit_tail(terms, scores, Calibration::kCommonRate);
  fitted.rare = fit_tail(terms, scores, Calibration::kRareRate);
}

}  // namespace

WordCalibration WordCalibration::fit(std::span<const WordTrial> trials, Margins margins) {
  constexpr double kRidge = 2e-4;
  WordCalibration fitted{.margins = margins};
  find_range(trials, fitted);
  fit_strangers(trials, fitted);
  Matrix examples(trials.size(), 2 * kTerms);
  for (size_t i = 0; i < trials.size(); ++i) {
    const WordTerms terms = terms_of(trials[i].amounts, fitted.least, fitted.most);
    add_scaled(examples.row(i).first(kTerms), terms,
               (trials[i].score - dot(terms, fitted.center)) / std::exp(dot(terms, fitted.log_unit)));
    add_scaled(examples.row(i).last(kTerms), terms, 1);
  }
  double total = 1e-9;
  for (const WordTrial& trial : trials) total += trial.weight;
  const auto loss = [&](size_t i, double at) { return llr_loss(at, trials[i].target, trials[i].weight / total); };
  fitted.log_odds = fit_linear(examples, loss, std::vector<float>(2 * kTerms), kRidge);
  std::vector<float> llrs;
  for (const WordTrial& trial : trials) {
    if (trial.target) llrs.push_back(static_cast<float>(fitted(trial.score, trial.amounts).llr));
  }
  fitted.weakest_rejection = weakest_rejection_of(llrs);
  return fitted;
}

Spread WordCalibration::strangers(const Amounts& amounts) const {
  const WordTerms terms = terms_of(amounts, least, most);
  return {static_cast<float>(dot(terms, center)), static_cast<float>(std::exp(dot(terms, log_unit)))};
}

double WordCalibration::slope(const Amounts& amounts) const {
  const WordTerms terms = terms_of(amounts, least, most);
  return std::max(kLeastSlope, dot(terms, log_odds)) / std::exp(dot(terms, log_unit));
}

Meaning WordCalibration::operator()(double score, const Amounts& amounts) const {
  const WordTerms terms = terms_of(amounts, least, most);
  const double standard = (score - dot(terms, center)) / std::exp(dot(terms, log_unit));
  const double steepness = std::max(kLeastSlope, dot(terms, log_odds));
  // The tail is taken to be no lighter than a normal one.
  static const double normal_common = normal_upper_quantile(Calibration::kCommonRate);
  static const double normal_rare = normal_upper_quantile(Calibration::kRareRate);
  const double at_common = std::max(normal_common, dot(common, terms));
  const double gap = std::max({normal_rare - at_common, dot(rare, terms) - at_common, 1.0});
  const Tail tail(at_common + std::lerp(margins.front(), margins.back(), ramp(terms[2], 0.2, 1)) * gap, gap);
  const double rarity = tail.rarity(standard);
  return {bounded_llr(steepness * standard + dot(terms, std::span(log_odds).last(kTerms)), rarity), rarity,
          weakest_rejection, steepness * tail.deviation};
}

Meaning Joint::operator()(const Meaning& voice, const Meaning& words) const {
  // Each rarity is a standard normal value for a stranger, and so is this sum of them.
  const double a = voice.spread;
  const double b = words_weight * words.spread;
  if (!(b > 0)) return voice;
  const double spread = std::sqrt(a * a + b * b + 2 * correlation * a * b);
  return {voice.llr + words_weight * words.llr, (a * voice.rarity + b * words.rarity) / spread, voice.no_match_llr,
          spread};
}

Joint Joint::fit(std::span<const Trial> trials, size_t speakers) {
  constexpr float kLeastCorrelation = 0.1F;
  Joint fitted;
  Matrix examples;
  std::array<std::vector<float>, 2> rarities;
  for (const auto& [voice, words, target] : trials) {
    examples.append(std::array{static_cast<float>(voice.llr), static_cast<float>(words.llr), kConstantTerm});
    if (target) continue;
    rarities[0].push_back(static_cast<float>(voice.rarity));
    rarities[1].push_back(static_cast<float>(words.rarity));
  }
  const auto nontargets = static_cast<double>(rarities[0].size());
  const auto loss = [&](size_t i, double at) {
    return logistic_loss(at, trials[i].target,
                         0.5 / (trials[i].target ? static_cast<double>(trials.size()) - nontargets : nontargets));
  };
  const std::vector<float> weights =
      fit_linear(examples, loss, std::array{1.0F, fitted.words_weight, 0.0F}, 0.05 / static_cast<double>(speakers));
  fitted.words_weight = std::clamp(weights[1] / std::max(0.1F, weights[0]), 0.0F, 1.0F);
  fitted.correlation = std::max(kLeastCorrelation, static_cast<float>(earmark::correlation(rarities[0], rarities[1])));
  return fitted;
}

}  // namespace earmark
