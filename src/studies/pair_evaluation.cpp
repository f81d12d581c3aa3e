#include "studies/pair_evaluation.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "audit/estimates.h"
#include "base/parallel.h"
#include "studies/pair_ranking.h"

namespace earmark {
namespace {

// The nontarget trials by pair of speakers, whichever was enrolled.
struct TriedPairs {
  std::vector<std::array<uint32_t, 2>> sides;  // sorted, the lower first
  std::vector<size_t> starts;                  // of each pair's scores, and then their end
  std::vector<double> scores;

  TriedPairs(const SpeakerTrials& trials, const std::vector<uint32_t>& measured, std::span<const uint32_t> groups) {
    std::vector<std::pair<std::array<uint32_t, 2>, double>> keyed;
    trials.nontargets.for_each([&](size_t i, uint32_t enrolled, uint32_t test) {
      const uint32_t a = measured[trials.cast.speaker_of(enrolled)];
      const uint32_t b = measured[trials.cast.speaker_of(test)];
      if (a != kNoIndex && b != kNoIndex && (groups.empty() || groups[a] == groups[b]))
        keyed.push_back({{std::min(a, b), std::max(a, b)}, trials.nontargets.scores[i]});
    });
    std::ranges::sort(keyed, {}, [](const auto& trial) { return uint64_t{trial.first[0]} << 32 | trial.first[1]; });
    for (const auto& [pair, score] : keyed) {
      if (sides.empty() || sides.back() != pair) {
        sides.push_back(pair);
        starts.push_back(scores.size());
      }
      scores.push_back(score);
    }
    starts.push_back(scores.size());
  }

  std::span<const double> of(size_t pair) const {
    return std::span(scores).subspan(starts[pair], starts[pair + 1] - starts[pair]);
  }
};

// The bootstrap weighs trials between speakers; here each pair is one such trial.
struct PairsAsTrials {
  Cast cast;
  ClassScores trials;

  PairsAsTrials(const TriedPairs& pairs, size_t speakers) {
    cast.speakers.resize(speakers);
    cast.speaker_starts.resize(speakers + 1);
    std::iota(cast.speaker_starts.begin(), cast.speaker_starts.end(), 0);
    trials.starts.resize(speakers + 1);
    for (const auto [first, second] : pairs.sides) {
      ++trials.starts[first + 1];
      trials.tests.push_back(second);
    }
    std::partial_sum(trials.starts.begin(), trials.starts.end(), trials.starts.begin());
  }
};

PairOutcome outcome_of(const std::vector<double>& targets, const std::vector<double>& nontargets, size_t pairs,
                       double threshold) {
  constexpr size_t kDrawnPoints = 300;
  const Detection detection = measure_detection(targets, nontargets, {.costs = {usual_costs().front()}});
  const auto accepted = std::ranges::count_if(nontargets, [&](double score) { return score >= threshold; });
  return {pairs,
          nontargets.size(),
          static_cast<double>(accepted) / static_cast<double>(nontargets.size()),
          detection.min_dcf.front(),
          {thinned(detection.roc, kDrawnPoints)}};
}

// Sums 0 and 1 are of all pairs' trials and errors; each selection's follow.
void add_intervals(MeasureOutcomes& outcomes, const SpeakerBootstrap::Sums& sums) {
  for (size_t n = 0; n < kPairSelections.size(); ++n) {
    PairOutcome& outcome = outcomes.selections[n];
    std::vector<double> changes(sums[0].size());
    for (size_t r = 0; r < changes.size(); ++r)
      changes[r] = sums[2 * n + 3][r] / sums[2 * n + 2][r] / (sums[1][r] / sums[0][r]) - 1;
    const auto interval = percentile_interval(changes, outcome.false_accept_change);
    if (!interval) continue;
    const double usual = sums[1][0] / sums[0][0];
    const Interval rates = widened_for_rate({(1 + interval->low) * usual, (1 + interval->high) * usual},
                                            outcome.false_accept_rate, outcome.trials);
    outcome.interval = {rates.low / usual - 1, rates.high / usual - 1};
  }
}

}  // namespace

std::optional<PairEvaluation> evaluate_pairs(const SpeakerTrials& trials, const std::vector<SpeakerSummary>& speakers,
                                             const std::vector<PairMeasure>& measures, std::span<const uint32_t> groups,
                                             int threads) {
  constexpr size_t kFewestPairs = 3;
  constexpr size_t kResamples = 1000;
  std::map<std::string_view, uint32_t> by_name;
  for (uint32_t s = 0; s < speakers.size(); ++s) by_name[speakers[s].name] = s;
  std::vector<uint32_t> measured(trials.speakers());
  std::ranges::transform(trials.cast.speakers, measured.begin(),
                         [&](const std::string& name) { return by_name.contains(name) ? by_name[name] : kNoIndex; });
  const TriedPairs pairs(trials, measured, groups);
  if (pairs.sides.size() < kFewestPairs) return std::nullopt;

  const std::vector<double>& targets = trials.targets.scores;
  PairEvaluation evaluation{.same_sex = !groups.empty(),
                            .threshold = measure_detection(targets, pairs.scores, {.threads = threads}).eer_threshold};
  evaluation.all = outcome_of(targets, pairs.scores, pairs.sides.size(), evaluation.threshold);
  std::vector<float> errors(pairs.sides.size());
  for (size_t p = 0; p < errors.size(); ++p)
    errors[p] = static_cast<float>(
        std::ranges::count_if(pairs.of(p), [&](double score) { return score >= evaluation.threshold; }));
  const PairsAsTrials as_trials(pairs, speakers.size());
  const SpeakerBootstrap bootstrap(speakers.size(), kResamples, 1, 1);

  evaluation.measures.resize(measures.size());
  parallel_for(measures.size(), threads, [&](size_t m) {
    std::vector<std::pair<float, uint32_t>> ranked;
    for (uint32_t p = 0; p < pairs.sides.size(); ++p) {
      const float squared = measures[m].squared_distance(pairs.sides[p][0], pairs.sides[p][1]);
      if (!std::isnan(squared)) ranked.emplace_back(squared, p);
    }
    if (ranked.size() < kFewestPairs) return;
    std::ranges::sort(ranked);
    MeasureOutcomes& outcomes = evaluation.measures[m];
    outcomes.measure = measures[m].name;
    std::vector<uint8_t> selected(pairs.sides.size());
    for (size_t n = 0; n < kPairSelections.size(); ++n) {
      const size_t count = count_in_share(ranked.size(), kPairSelections[n].share);
      std::vector<double> scores;
      for (const auto& [squared, p] :
           kPairSelections[n].nearest ? std::span(ranked).first(count) : std::span(ranked).last(count)) {
        selected[p] |= 1U << n;
        scores.insert(scores.end(), pairs.of(p).begin(), pairs.of(p).end());
      }
      PairOutcome& outcome = outcomes.selections[n] = outcome_of(targets, scores, count, evaluation.threshold);
      outcome.false_accept_change = outcome.false_accept_rate / evaluation.all.false_accept_rate - 1;
      outcome.min_dcf_change = outcome.min_dcf / evaluation.all.min_dcf - 1;
    }
    if (speakers.size() < SpeakerBootstrap::kLeastSpeakers) return;
    const auto describe = [&](size_t p, uint32_t, uint32_t second, SpeakerBootstrap::Tally& tally) {
      for (size_t n = 0; n <= kPairSelections.size(); ++n) {
        if (n > 0 && (selected[p] >> (n - 1) & 1U) == 0) continue;
        tally.add(second, 2 * n, static_cast<float>(pairs.of(p).size()));
        tally.add(second, 2 * n + 1, errors[p]);
      }
    };
    add_intervals(outcomes, bootstrap.sum({as_trials.cast, as_trials.trials, as_trials.trials}, as_trials.trials,
                                          2 * (kPairSelections.size() + 1), describe));
  });
  std::erase_if(evaluation.measures, [](const MeasureOutcomes& outcomes) { return outcomes.measure.empty(); });
  return evaluation;
}

}  // namespace earmark
