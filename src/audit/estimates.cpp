#include "audit/estimates.h"

#include <algorithm>
#include <numbers>

#include "base/error.h"
#include "math/statistics.h"

namespace earmark {
namespace {

// In the order of `estimates_of`.
std::vector<double> values_of(const RocMeasures& measures, double cllr) {
  std::vector<double> values{measures.eer_interpolated, measures.eer_rocch, measures.miss_at_false_accept};
  values.insert(values.end(), measures.min_dcf.begin(), measures.min_dcf.end());
  values.insert(values.end(), measures.actual_dcf.begin(), measures.actual_dcf.end());
  values.insert(values.end(), {cllr, measures.min_cllr});
  return values;
}

std::vector<double> threshold_grid(const Detection& detection, const DetectionOptions& options) {
  constexpr size_t kThresholds = 200;
  std::vector<double> grid{-HUGE_VAL, detection.eer_threshold, detection.at_false_accept.threshold};
  for (const Costs& costs : options.costs) grid.push_back(costs.bayes_threshold());
  for (const RocPoint& point : thinned(detection.roc, kThresholds)) grid.push_back(point.threshold);
  std::ranges::sort(grid);
  grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
  return grid;
}

enum class System : uint8_t { alone, first_of_two, second_of_two };

// For each estimate, its value in each resample. Scores are counted between the thresholds of a grid.
SpeakerBootstrap::Sums resample(System system, const Detection& detection, const DetectionOptions& options,
                                const SpeakerTrials& trials, const SpeakerBootstrap& bootstrap) {
  const std::vector<double> grid = threshold_grid(detection, options);
  const size_t loss = grid.size() - 1;  // no score lies above the last threshold, so its sum is free
  const auto sums_of = [&](const ClassScores& of_class, double sign) {
    return bootstrap.sum(
        trials, of_class, grid.size(), [&](size_t i, uint32_t, uint32_t test, SpeakerBootstrap::Tally& tally) {
          if (system != System::alone && !std::isfinite(of_class.versus[i])) return;
          const double score = system == System::second_of_two ? of_class.versus[i] : of_class.scores[i];
          size_t bin = 0;
          for (size_t left = grid.size(); left > 1; left -= left / 2)
            bin += grid[bin + left / 2] <= score ? left / 2 : 0;
          tally.add(trials.cast.speaker_of(test), bin);
          tally.add(trials.cast.speaker_of(test), loss, static_cast<float>(softplus(-sign * score)));
        });
  };
  const auto targets = sums_of(trials.targets, 1);
  const auto nontargets = sums_of(trials.nontargets, -1);

  SpeakerBootstrap::Sums values(values_of(detection, 0).size(), std::vector<double>(targets[0].size(), NAN));
  Roc roc{std::vector<RocPoint>(grid.size())};
  for (size_t r = 0; r < targets[0].size(); ++r) {
    for (size_t i = 0; i < grid.size(); ++i) {
      roc.points[i] = {grid[i], i == 0 ? 0 : roc.points[i - 1].misses + targets[i - 1][r], 0};
    }
    for (size_t i = loss; i > 0; --i)
      roc.points[i - 1].false_alarms = roc.points[i].false_alarms + nontargets[i - 1][r];
    const double of_targets = roc.points.back().misses;
    const double of_nontargets = roc.points.front().false_alarms;
    if (of_targets == 0 || of_nontargets == 0) continue;
    const double cllr = (targets[loss][r] / of_targets + nontargets[loss][r] / of_nontargets) / 2 / std::numbers::ln2;
    const std::vector<double> found = values_of(measure_roc(roc, options), cllr);
    for (size_t i = 0; i < found.size(); ++i) values[i][r] = found[i];
  }
  return values;
}

}  // namespace

std::vector<RocPoint> thinned(const Roc& roc, size_t count) {
  std::vector<RocPoint> points;
  double next = -HUGE_VAL;
  for (const RocPoint& point : roc.points) {
    const double place = std::asin(std::sqrt(roc.miss_rate(point))) - std::asin(std::sqrt(roc.false_alarm_rate(point)));
    if (place < next && &point != &roc.points.back()) continue;
    points.push_back(point);
    next = place + std::numbers::pi / count;
  }
  return points;
}

std::vector<Estimate> estimates_of(const Detection& detection, const DetectionOptions& options) {
  std::vector<Estimate> estimates = {
      {"eer_interpolated", "EER", true},
      {"eer_rocch", "EER on the convex hull", true},
      {"at_false_accept/miss_rate", fmt::format("Misses at {:g}% false accepts", 100 * options.false_accept), true}};
  for (const auto& [key, name] : {std::pair{"min_dcf", "minDCF"}, {"actual_dcf", "Actual DCF"}}) {
    for (const Costs& costs : options.costs) {
      const bool unit = costs.miss == 1 && costs.false_alarm == 1;
      estimates.push_back({fmt::format("{}/{}", key, costs.name),
                           fmt::format("{}, prior {:g}{}", name, costs.target_prior,
                                       unit ? "" : fmt::format(", costs {:g}:{:g}", costs.miss, costs.false_alarm))});
    }
  }
  estimates.push_back({"cllr", "Cllr"});
  estimates.push_back({"min_cllr", "minCllr"});
  const std::vector<double> values = values_of(detection, detection.cllr);
  for (size_t i = 0; i < values.size(); ++i) estimates[i].value = values[i];
  return estimates;
}

void add_intervals(std::vector<Estimate>& estimates, const Detection& detection, const DetectionOptions& options,
                   const SpeakerTrials& trials, const SpeakerBootstrap& bootstrap) {
  const auto values = resample(System::alone, detection, options, trials, bootstrap);
  for (size_t i = 0; i < estimates.size(); ++i) {
    Estimate& estimate = estimates[i];
    estimate.interval = percentile_interval(values[i], estimate.value);
    if (!estimate.interval) continue;
    estimate.interval->low = std::max(0.0, estimate.interval->low);
    // An equal error rate is near the mean of two rates, and so has the precision of up to four times the trials.
    const bool of_both = estimate.key.starts_with("eer");
    const size_t count =
        of_both ? static_cast<size_t>(4 / (1.0 / detection.targets + 1.0 / detection.nontargets)) : detection.targets;
    if (estimate.is_rate) estimate.interval = widened_for_rate(*estimate.interval, estimate.value, count);
  }
}

SystemComparison compare_systems(const ScoreTable& table, const DetectionOptions& options) {
  const auto measure = [&](std::vector<double> ClassScores::* column) {
    std::array<std::vector<double>, 2> shared;
    for (size_t kind = 0; kind < 2; ++kind) {
      const ClassScores& trials = kind == 0 ? table.targets : table.nontargets;
      for (size_t i = 0; i < trials.versus.size(); ++i) {
        if (std::isfinite(trials.versus[i])) shared[kind].push_back((trials.*column)[i]);
      }
      if (shared[kind].empty()) {
        throw InputError("{}: it has a score for none of the {} of {}", table.versus_name,
                         kind == 0 ? "targets" : "nontargets", table.name);
      }
    }
    return measure_detection(shared[0], shared[1], options);
  };
  SystemComparison comparison{table.versus_name, measure(&ClassScores::scores), measure(&ClassScores::versus), {}};
  comparison.differences = estimates_of(comparison.second, options);
  const std::vector<double> first = values_of(comparison.first, comparison.first.cllr);
  for (size_t i = 0; i < first.size(); ++i) comparison.differences[i].value -= first[i];
  return comparison;
}

void add_intervals(SystemComparison& comparison, const DetectionOptions& options, const SpeakerTrials& trials,
                   const SpeakerBootstrap& bootstrap) {
  const auto first = resample(System::first_of_two, comparison.first, options, trials, bootstrap);
  auto second = resample(System::second_of_two, comparison.second, options, trials, bootstrap);
  for (size_t i = 0; i < first.size(); ++i) {
    std::ranges::transform(second[i], first[i], second[i].begin(), std::minus());
    comparison.differences[i].interval = percentile_interval(second[i], comparison.differences[i].value);
  }
}

}  // namespace earmark
