#include "audit/aging_trials.h"

#include <algorithm>

namespace earmark {

bool DatedTrials::listed_both_ways() const {
  constexpr size_t kSampled = 500;
  size_t sampled = 0;
  size_t mirrored = 0;
  for (size_t i = 0; i < targets.tests.size(); i += targets.tests.size() / kSampled + 1, ++sampled) {
    const auto enrolled =
        static_cast<uint32_t>(std::ranges::upper_bound(targets.starts, i) - targets.starts.begin() - 1);
    const size_t first = targets.starts[targets.tests[i]];
    const auto partners = std::span(targets.tests).subspan(first, targets.starts[targets.tests[i] + 1] - first);
    mirrored += std::ranges::contains(partners, enrolled) ? 1 : 0;
  }
  return 10 * mirrored >= 9 * sampled;
}

YearPairs year_pairs_of(const DatedTrials& trials, size_t speaker, bool keep_sides) {
  YearPairs pairs;
  const Dating& dating = trials.dating;
  trials.for_each_of(speaker, [&](const DatedTrial& trial) {
    std::pair years{static_cast<int>(dating.times[trial.enrolled]), static_cast<int>(dating.times[trial.test])};
    if (!keep_sides && years.first > years.second) std::swap(years.first, years.second);
    YearPair& pair = pairs[years];
    (trial.one_session ? pair.within : pair.across).add(trial.gap, trial.score);
    // Dates are often finer than ages.
    const double middle = (dating.ages[trial.enrolled] + dating.ages[trial.test]) / 2;
    if (!trial.one_session && !std::isnan(middle)) pair.ages.add(middle - trial.gap / 2, middle + trial.gap / 2);
  });
  return pairs;
}

}  // namespace earmark
