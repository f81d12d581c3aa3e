#include "audit/groups.h"

#include <algorithm>

#include "math/distributions.h"
#include "scoring/metrics.h"

namespace earmark {
namespace {

bool is_error(size_t kind, double score, double threshold) { return (score < threshold) == (kind == 0); }

// A table with no ids may still have conditions.
template <typename Visit>
void for_each_grouped(const ClassScores& trials, const Grouping& grouping, Visit visit) {
  const auto grouped = [&](size_t i, uint32_t enrolled, uint32_t test) {
    if (const size_t group = grouping.of(trials, i, enrolled, test); group != Grouping::kUnknown)
      visit(i, enrolled, group);
  };
  trials.for_each(grouped);
  for (size_t i = 0; trials.starts.empty() && i < trials.scores.size(); ++i) grouped(i, kNoIndex, kNoIndex);
}

// Of a statistic's resamples around its first value.
double variance_of(const std::vector<double>& values) {
  ScoreTally squares;
  for (const double value : values) {
    if (!std::isnan(value)) squares.add(std::pow(value - values[0], 2), false);
  }
  return squares.mean();
}

struct ResampledRate {
  std::vector<double> rates;
  double trials;
  double speakers;
};

// Errors crowd on a few speakers, and a small group that happens to have none of those looks both better and surer
// than it is. So the variance is at least what the rest's would be at the group's size, and the other way around.
double p_of_difference(const ResampledRate& group, const ResampledRate& rest, const std::vector<double>& differences,
                       double ResampledRate::* size) {
  const double speakers = std::min(group.speakers, rest.speakers);
  const double pooled_rate =
      (group.rates[0] * group.trials + rest.rates[0] * rest.trials) / (group.trials + rest.trials);
  const double if_alike =
      variance_of(group.rates) * group.*size / rest.*size + variance_of(rest.rates) * rest.*size / group.*size;
  const double variance = std::max({variance_of(differences) * speakers / (speakers - 1), if_alike,
                                    pooled_rate * (1 - pooled_rate) * (1 / group.trials + 1 / rest.trials)});
  return variance > 0 ? 2 * t_tail(std::abs(differences[0]) / std::sqrt(variance), speakers - 1) : 1;
}

}  // namespace

GroupColumn measure_groups(const ScoreTable& table, const Grouping& grouping, double threshold, int threads) {
  std::vector<Group> groups(grouping.mixed() + 1);
  std::vector<std::array<std::vector<double>, 2>> scores(groups.size());
  for (size_t kind = 0; kind < 2; ++kind) {
    const ClassScores& trials = kind == 0 ? table.targets : table.nontargets;
    std::vector<uint32_t> last_speakers(groups.size(), kNoIndex);
    ScoreTally all;
    for_each_grouped(trials, grouping, [&](size_t i, uint32_t enrolled, size_t group) {
      GroupRate& rate = groups[group].rates[kind];
      rate.tally.add(trials.scores[i], is_error(kind, trials.scores[i], threshold));
      const uint32_t speaker = enrolled == kNoIndex ? kNoIndex : table.cast.speaker_of(enrolled);
      if (speaker != kNoIndex && std::exchange(last_speakers[group], speaker) != speaker) ++rate.speakers;
    });
    for (size_t group = 0; group < grouping.mixed(); ++group) {
      all.trials += groups[group].rates[kind].tally.trials;
      all.errors += groups[group].rates[kind].tally.errors;
    }
    for (size_t group = 0; group < grouping.mixed(); ++group) {
      GroupRate& rate = groups[group].rates[kind];
      rate.others = ScoreTally{all.trials - rate.tally.trials, all.errors - rate.tally.errors}.rate();
      scores[group][kind].reserve(rate.tally.trials);
    }
    for_each_grouped(trials, grouping, [&](size_t i, uint32_t, size_t group) {
      if (group != grouping.mixed()) scores[group][kind].push_back(trials.scores[i]);
    });
  }

  GroupColumn column{grouping.name};
  for (size_t i = 0; i < groups.size(); ++i) {
    Group& group = groups[i];
    if (group.rates[0].tally.trials + group.rates[1].tally.trials == 0) continue;
    if (!scores[i][0].empty() && !scores[i][1].empty()) {
      const Detection detection = measure_detection(scores[i][0], scores[i][1], {.threads = threads});
      group.eer_interpolated = detection.eer_interpolated;
      group.eer_rocch = detection.eer_rocch;
    }
    scores[i] = {};
    group.value = i == grouping.mixed() ? "sides differ" : grouping.values[i];
    (i == grouping.mixed() ? column.mixed.emplace() : column.groups.emplace_back()) = std::move(group);
  }
  return column;
}

void test_effect_on_scores(GroupColumn& column, const Grouping& grouping, const Profile& profile) {
  for (const Role role : kRoles) {
    Samples means(grouping.values.size());
    for (size_t speaker = 0; speaker < grouping.of_speaker.size(); ++speaker) {
      const double mean = profile.roles[role].means[speaker];
      if (grouping.of_speaker[speaker] != Grouping::kUnknown && !std::isnan(mean))
        means[grouping.of_speaker[speaker]].push_back(mean);
    }
    column.effect_on_scores[role] = kruskal_wallis(means).test;
  }
}

void add_intervals(GroupColumn& column, const Grouping& grouping, double threshold, const SpeakerTrials& trials,
                   const SpeakerBootstrap& bootstrap) {
  std::vector<GroupRate*> compared;
  std::vector<double> p_values;
  for (size_t kind = 0; kind < 2; ++kind) {
    const ClassScores& of_class = kind == 0 ? trials.targets : trials.nontargets;
    // Each group has two sums: its right answers, then its errors.
    const auto sums = bootstrap.sum(trials, of_class, 2 * (grouping.mixed() + 1),
                                    [&](size_t i, uint32_t enrolled, uint32_t test, SpeakerBootstrap::Tally& tally) {
                                      const size_t group = grouping.of(of_class, i, enrolled, test);
                                      if (group == Grouping::kUnknown) return;
                                      tally.add(trials.cast.speaker_of(test),
                                                2 * group + (is_error(kind, of_class.scores[i], threshold) ? 1 : 0));
                                    });
    std::array<std::vector<double>, 2> all{std::vector<double>(sums[0].size()), std::vector<double>(sums[0].size())};
    for (size_t sum = 0; sum < 2 * grouping.mixed(); ++sum) {
      std::ranges::transform(all[sum % 2], sums[sum], all[sum % 2].begin(), std::plus());
    }
    size_t speakers = 0;
    for (const Group& group : column.groups) speakers += group.rates[kind].speakers;

    const auto measure = [&](GroupRate& rate, size_t group) {
      if (rate.speakers < SpeakerBootstrap::kLeastSpeakers) return;
      std::vector<double> rates(sums[0].size());
      std::vector<double> others(rates.size());
      std::vector<double> differences(rates.size());
      for (size_t r = 0; r < rates.size(); ++r) {
        const double errors = sums[2 * group + 1][r];
        const double count = errors + sums[2 * group][r];
        rates[r] = errors / count;
        others[r] = (all[1][r] - errors) / (all[0][r] + all[1][r] - count);
        differences[r] = rates[r] - others[r];
      }
      rate.interval = percentile_interval(rates, rate.tally.rate());
      if (rate.interval) rate.interval = widened_for_rate(*rate.interval, rate.tally.rate(), rate.tally.trials);
      if (group == grouping.mixed() || speakers < rate.speakers + SpeakerBootstrap::kLeastSpeakers) return;
      rate.difference = percentile_interval(differences, rate.tally.rate() - rate.others);
      if (!rate.difference) return;
      compared.push_back(&rate);
      const double count = sums[2 * group][0] + sums[2 * group + 1][0];
      // Nontargets grow as the square of the speakers, and their precision does not.
      p_values.push_back(p_of_difference({rates, count, 1.0 * rate.speakers},
                                         {others, all[0][0] + all[1][0] - count, 1.0 * (speakers - rate.speakers)},
                                         differences, kind == 0 ? &ResampledRate::trials : &ResampledRate::speakers));
    };
    for (Group& group : column.groups) {
      measure(group.rates[kind], std::ranges::find(grouping.values, group.value) - grouping.values.begin());
    }
    if (column.mixed) measure(column.mixed->rates[kind], grouping.mixed());
  }
  const std::vector<double> rates = false_discovery_rates(p_values);
  for (size_t i = 0; i < compared.size(); ++i) {
    compared[i]->differs =
        rates[i] <= kFalseDiscoveryRate && compared[i]->difference->low * compared[i]->difference->high > 0;
  }
}

}  // namespace earmark
