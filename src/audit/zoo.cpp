#include "audit/zoo.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/parallel.h"

namespace earmark {
namespace {

Outliers outliers_of(const Samples& samples) {
  constexpr double kCriticalZ = 1.96;
  ScoreTally all;
  for (const auto& sample : samples) {
    for (const double value : sample) all.add(value, false);
  }
  double squares = 0;
  for (const auto& sample : samples) {
    for (const double value : sample) squares += (value - all.mean()) * (value - all.mean());
  }
  const double deviation = std::sqrt(squares / (all.trials - 1.0));
  Outliers outliers;
  for (uint32_t i = 0; i < samples.size() && deviation > 1e-12 * std::abs(all.mean()); ++i) {
    const double z = (mean_of(samples[i]) - all.mean()) * std::sqrt(samples[i].size()) / deviation;
    if (std::abs(z) > kCriticalZ) (z < 0 ? outliers.below : outliers.above).push_back(i);
  }
  return outliers;
}

std::vector<uint32_t> most_extreme(const std::vector<double>& means, double sign) {
  constexpr size_t kListed = 5;
  std::vector<uint32_t> speakers;
  for (uint32_t i = 0; i < means.size(); ++i) {
    if (!std::isnan(means[i])) speakers.push_back(i);
  }
  std::ranges::stable_sort(speakers, {}, [&](uint32_t i) { return -sign * means[i]; });
  speakers.resize(std::min(kListed, speakers.size()));
  return speakers;
}

// Returns the standardized rank sums.
std::vector<double> test_pairs(const Profile& profile, Role role, RoleTests& tests) {
  const size_t speakers = profile.target_scores.size();
  Samples means(speakers);
  for (const SpeakerPair& pair : profile.pairs) means[role == kLamb ? pair.enrolled : pair.test].push_back(pair.mean);
  tests.f = f_test(means);
  tests.kruskal = kruskal_wallis(means).test;
  means = {};
  std::vector<DesignBlock> blocks(speakers);
  for (const SpeakerPair& pair : profile.pairs) {
    DesignBlock& block = blocks[role == kLamb ? pair.test : pair.enrolled];
    block.treatments.push_back(role == kLamb ? pair.enrolled : pair.test);
    block.values.push_back(pair.mean);
  }
  tests.durbin = durbin(blocks, speakers);
  RankTest ranked = skillings_mack(blocks, speakers);
  tests.skillings_mack = ranked.test;
  return std::move(ranked.standing);
}

enum Choice : uint8_t { kBest = 1, kWorst = 2 };

// By the sum of their two error rates, as in the study that Stoll cites; the gap between the classes breaks ties.
std::vector<uint8_t> choose_enrollments(const Cast& cast, const Profile& profile, size_t& speakers) {
  const auto badness = [&](size_t i) {
    const auto& [targets, nontargets] = profile.as_enrolled[i];
    return std::pair(targets.rate() + nontargets.rate(), nontargets.mean() - targets.mean());
  };
  std::vector<uint8_t> choices(cast.recordings.size());
  for (size_t speaker = 0; speaker < cast.speakers.size(); ++speaker) {
    std::vector<size_t> candidates;
    for (size_t i = cast.speaker_starts[speaker]; i < cast.speaker_starts[speaker + 1]; ++i) {
      if (!std::isnan(badness(i).first)) candidates.push_back(i);
    }
    if (candidates.empty() || !cast.has_ids) continue;
    speakers += candidates.size() > 1 ? 1 : 0;
    const auto [best, worst] = std::ranges::minmax(candidates, {}, badness);
    choices[best] |= kBest;
    choices[worst] |= kWorst;
  }
  return choices;
}

double eer_of_choice(const SpeakerTrials& trials, const std::vector<uint8_t>& choices, Choice choice, bool as_test,
                     int threads) {
  std::array<std::vector<double>, 2> scores;
  for (size_t kind = 0; kind < 2; ++kind) {
    const ClassScores& all = kind == 0 ? trials.targets : trials.nontargets;
    for (size_t enrolled = 0; enrolled < choices.size(); ++enrolled) {
      if (!as_test && (choices[enrolled] & choice) == 0) continue;
      all.for_each(enrolled, enrolled + 1, [&](size_t i, uint32_t, uint32_t test) {
        if (!as_test || (choices[test] & choice) != 0) scores[kind].push_back(all.scores[i]);
      });
    }
  }
  if (scores[0].empty() || scores[1].empty()) return NAN;
  return measure_detection(scores[0], scores[1], {.threads = threads}).eer_interpolated;
}

void compare_enrollments(const SpeakerTrials& trials, const Profile& profile, double pooled_eer, int threads,
                         Zoo& zoo) {
  size_t speakers = 0;
  const std::vector<uint8_t> choices = choose_enrollments(trials.cast, profile, speakers);
  for (const bool swapped : {false, true}) {
    if (speakers == 0) return;
    ChoiceOfRecording& choice = swapped ? zoo.swapped : zoo.enrollment;
    choice = {speakers, eer_of_choice(trials, choices, kBest, swapped, threads),
              eer_of_choice(trials, choices, kWorst, swapped, threads), pooled_eer};
  }
}

}  // namespace

Concentration concentration_of(const RoleProfile& role) {
  std::vector<size_t> errors;
  for (size_t speaker = 0; speaker < role.trials.size(); ++speaker) {
    if (role.trials[speaker] > 0) errors.push_back(role.errors[speaker]);
  }
  std::ranges::sort(errors, std::greater());
  std::partial_sum(errors.begin(), errors.end(), errors.begin());
  Concentration found{errors.size()};
  if (errors.empty() || errors.back() == 0) return found;
  for (const size_t so_far : errors) found.curve.push_back(static_cast<double>(so_far) / errors.back());
  found.speakers_for_half = 1 + (std::ranges::lower_bound(errors, (errors.back() + 1) / 2) - errors.begin());
  found.share_of_worst_quarter = found.curve[(errors.size() + 3) / 4 - 1];
  return found;
}

Zoo published_zoo(const SpeakerTrials& trials, const Profile& profile, double pooled_eer, int threads) {
  constexpr size_t kLeastTrialsToRank = 5;
  Zoo zoo{.speaker_pairs = profile.pairs.size()};
  PerRole<std::vector<double>> rank_sums;
  parallel_for(kRoles.size(), threads, [&](size_t i) {
    const Role role = kRoles[i];
    RoleTests& tests = zoo.roles[role];
    const RoleProfile& of_role = profile.roles[role];
    tests.most_extreme = most_extreme(of_role.means, role == kGoat ? -1 : 1);
    tests.errors = concentration_of(of_role);
    if (role != kGoat) {
      rank_sums[role] = test_pairs(profile, role, tests);
      return;
    }
    tests.f = f_test(profile.target_scores);
    tests.kruskal = kruskal_wallis(profile.target_scores, kLeastTrialsToRank).test;
    zoo.equal_variances = brown_forsythe(profile.target_scores);
    zoo.target_means = outliers_of(profile.target_scores);
  });
  zoo.highest_impostor_means = outliers_of(profile.highest_impostor_scores);
  zoo.lamb_wolf_rank_sums = spearman(rank_sums[kLamb], rank_sums[kWolf]);
  zoo.lamb_wolf_means = spearman(profile.roles[kLamb].means, profile.roles[kWolf].means);
  zoo.goat_lamb_means = spearman(profile.roles[kGoat].means, profile.roles[kLamb].means);
  zoo.goat_wolf_means = spearman(profile.roles[kGoat].means, profile.roles[kWolf].means);

  std::vector<double> highest;
  std::vector<double> means;
  for (const auto& [targets, nontargets] : profile.as_enrolled) {
    if (targets.trials == 0 || nontargets.trials == 0) continue;
    highest.push_back(nontargets.highest);
    means.push_back(targets.mean());
    zoo.models_outscored += highest.back() > means.back() ? 1 : 0;
  }
  zoo.models = means.size();
  zoo.highest_impostor_target_means = spearman(highest, means);
  compare_enrollments(trials, profile, pooled_eer, threads, zoo);
  return zoo;
}

}  // namespace earmark
