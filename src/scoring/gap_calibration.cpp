#include "scoring/gap_calibration.h"

#include <map>
#include <numbers>

#include "math/regression.h"
#include "math/statistics.h"

namespace earmark {
namespace {

constexpr size_t kGapWeights = 4;
constexpr size_t kMostRatios = 500'000;  // of each class; four weights need no more
constexpr float kLeastGapScale = 0.05F;

struct WeightedRatio {
  double llr;
  double share;
};

// Millions of ratios as a thousand or so, each the mean of a narrow bin.
std::vector<WeightedRatio> binned_ratios(std::span<const float> llrs) {
  constexpr double kBinsPerUnit = 100;
  std::map<double, WeightedRatio> bins;
  double count = 0;
  for (size_t i = 0; i < llrs.size(); i += llrs.size() / kMostRatios + 1, ++count) {
    WeightedRatio& bin = bins[std::floor(kBinsPerUnit * std::asinh(llrs[i]))];
    bin = {bin.llr + llrs[i], bin.share + 1};
  }
  std::vector<WeightedRatio> ratios;
  ratios.reserve(bins.size());
  for (const auto& [place, bin] : bins) ratios.push_back({bin.llr / bin.share, bin.share / count});
  return ratios;
}

// Calls `visit(years, targets)` for each narrow bin of gaps, with its mean.
template <typename Visit>
void for_each_gap_bin(std::span<const GapTrial> targets, Visit visit) {
  constexpr double kBinsPerYear = 2;
  std::map<double, std::pair<double, size_t>> bins;
  for (const GapTrial& target : targets) {
    auto& [sum, count] = bins[std::floor(kBinsPerYear * target.years)];
    sum += target.years;
    ++count;
  }
  for (const auto& [place, bin] : bins) visit(bin.first / static_cast<double>(bin.second), bin.second);
}

// The longest gap that enough speakers reach.
float reach_of(std::span<const GapTrial> targets) {
  constexpr size_t kLeastSpeakers = 5;
  std::map<uint32_t, float> longest;
  for (const GapTrial& target : targets) longest[target.speaker] = std::max(longest[target.speaker], target.years);
  std::vector<float> gaps;
  gaps.reserve(longest.size());
  for (const auto& [speaker, years] : longest) gaps.push_back(years);
  std::ranges::sort(gaps, std::greater());
  return gaps.size() < kLeastSpeakers ? 0 : gaps[kLeastSpeakers - 1];
}

}  // namespace

double GapCalibration::operator()(double llr, double years) const {
  if (!learned() || std::isnan(years)) return llr;
  const double held = std::min<double>(std::abs(years), longest_years);
  return std::max<double>(kLeastGapScale, weights[0] + weights[1] * held) * llr + weights[2] + weights[3] * held;
}

bool GapCalibration::well_formed() const {
  return !learned() || (weights.size() == kGapWeights && all_finite(weights) && longest_years >= 0);
}

GapCalibration fit_gap_calibration(std::span<const GapTrial> targets, std::span<const float> nontarget_llrs) {
  const float longest = reach_of(targets);
  if (longest < 1 || nontarget_llrs.empty()) return {};
  // With no errors to learn from, a second fit would only inflate the ratios that the first held back.
  if (std::ranges::min(targets, {}, &GapTrial::llr).llr > std::ranges::max(nontarget_llrs)) return {};
  std::vector<GapTrial> kept;
  for (size_t i = 0; i < targets.size(); i += targets.size() / kMostRatios + 1)
    kept.push_back({targets[i].llr, std::min(targets[i].years, longest), targets[i].speaker});

  // Gaps are in units of the longest, so that the ridge holds all four weights alike.
  Matrix examples;
  std::vector<double> shares;
  const auto add = [&](double llr, double years, double share) {
    const auto gap = static_cast<float>(years / longest);
    examples.append(std::array{static_cast<float>(llr), static_cast<float>(llr) * gap, 1.0F, gap});
    shares.push_back(share / 2 / static_cast<double>(kept.size()));
  };
  for (const GapTrial& target : kept) add(target.llr, target.years, 1);
  const std::vector<WeightedRatio> nontargets = binned_ratios(nontarget_llrs);
  for_each_gap_bin(kept, [&](double years, size_t count) {
    for (const auto [llr, share] : nontargets) add(llr, years, share * static_cast<double>(count));
  });
  // The ridge draws toward no change where the classes happen not to overlap.
  std::vector<float> weights = fit_linear(
      examples, [&](size_t i, double at) { return logistic_loss(at, i < kept.size(), shares[i]); },
      std::array<float, kGapWeights>{1, 0, 0, 0},
      0.05 / static_cast<double>(std::min(kept.size(), nontarget_llrs.size())));
  weights[1] /= longest;
  weights[3] /= longest;
  return {std::move(weights), longest};
}

std::vector<GapCost> cost_by_gap(std::span<const GapFold> folds) {
  std::vector<GapCost> costs;
  costs.reserve(kReportedGaps);
  for (size_t band = 0; band < kReportedGaps; ++band)
    costs.push_back({kReportedGapEdges[band], kReportedGapEdges[band + 1]});
  std::vector<GapTrial> targets;
  double nontargets = 0;
  for (const GapFold& fold : folds) {
    for (const GapTrial& target : fold.targets) {
      GapCost& cost = costs[reported_gap(target.years)];
      ++cost.targets;
      cost.cllr_without += softplus(-target.llr);
      cost.cllr += softplus(-fold.calibration(target.llr, target.years));
    }
    targets.insert(targets.end(), fold.targets.begin(), fold.targets.end());
    nontargets += static_cast<double>(fold.nontarget_llrs.size());
  }
  for (const GapFold& fold : folds) {
    const std::vector<WeightedRatio> ratios = binned_ratios(fold.nontarget_llrs);
    for_each_gap_bin(targets, [&](double years, size_t count) {
      GapCost& cost = costs[reported_gap(years)];
      const double weight = static_cast<double>(count * fold.nontarget_llrs.size()) / nontargets;
      for (const auto [llr, share] : ratios) {
        cost.cllr_without += weight * share * softplus(llr);
        cost.cllr += weight * share * softplus(fold.calibration(llr, years));
      }
    });
  }
  std::erase_if(costs, [](const GapCost& cost) { return cost.targets == 0; });
  for (GapCost& cost : costs) {
    const double bits = 2 * std::numbers::ln2 * static_cast<double>(cost.targets);
    cost.cllr_without /= bits;
    cost.cllr /= bits;
  }
  return costs;
}

}  // namespace earmark
