#include "audit/profile.h"

#include <algorithm>
#include <utility>

#include "math/scan_kernels.h"

namespace earmark {

Profile profile_speakers(const SpeakerTrials& trials, double threshold) {
  const Cast& cast = trials.cast;
  const size_t speakers = trials.speakers();
  Profile profile{.as_enrolled = std::vector<RecordingTallies>(cast.recordings.size()),
                  .as_test = std::vector<RecordingTallies>(cast.recordings.size()),
                  .target_scores = Samples(speakers),
                  .highest_impostor_scores = Samples(speakers)};
  trials.targets.for_each([&](size_t i, uint32_t enrolled, uint32_t test) {
    const double score = trials.targets.scores[i];
    profile.as_enrolled[enrolled].targets.add(score, score < threshold);
    profile.as_test[test].targets.add(score, score < threshold);
    profile.target_scores[cast.speaker_of(enrolled)].push_back(score);
  });

  std::vector<ScoreTally> with_partner(speakers);
  std::vector<uint32_t> partners;
  PerRole<std::vector<ScoreTally>> pair_means;
  pair_means.fill(with_partner);
  for (uint32_t speaker = 0; speaker < speakers; ++speaker) {
    trials.for_each_enrolled_by(speaker, trials.nontargets, [&](size_t i, uint32_t enrolled, uint32_t test) {
      const double score = trials.nontargets.scores[i];
      profile.as_enrolled[enrolled].nontargets.add(score, score >= threshold);
      profile.as_test[test].nontargets.add(score, score >= threshold);
      ScoreTally& pair = with_partner[cast.speaker_of(test)];
      if (pair.trials == 0) partners.push_back(cast.speaker_of(test));
      pair.add(score, score >= threshold);
    });
    for (const uint32_t partner : partners) {
      const ScoreTally pair = std::exchange(with_partner[partner], {});
      const double mean = to_twelve_decimals(pair.mean());
      profile.pairs.push_back(
          {speaker, partner, mean, static_cast<uint32_t>(pair.trials), static_cast<uint32_t>(pair.errors)});
      pair_means[kLamb][speaker].add(mean, false);
      pair_means[kWolf][partner].add(mean, false);
    }
    partners.clear();
  }

  for (size_t speaker = 0; speaker < speakers; ++speaker) {
    kernels::sort(profile.target_scores[speaker]);
    for (const Role role : kRoles) {
      RoleProfile& of_role = profile.roles[role];
      of_role.means.push_back(role == kGoat ? mean_of(profile.target_scores[speaker])
                                            : pair_means[role][speaker].mean());
      of_role.trials.push_back(0);
      of_role.errors.push_back(0);
      for (size_t i = cast.speaker_starts[speaker]; i < cast.speaker_starts[speaker + 1]; ++i) {
        const ScoreTally& tally = role == kGoat   ? profile.as_enrolled[i].targets
                                  : role == kLamb ? profile.as_enrolled[i].nontargets
                                                  : profile.as_test[i].nontargets;
        of_role.trials.back() += tally.trials;
        of_role.errors.back() += tally.errors;
        if (role == kWolf && tally.trials > 0) profile.highest_impostor_scores[speaker].push_back(tally.highest);
      }
    }
  }
  return profile;
}

}  // namespace earmark
