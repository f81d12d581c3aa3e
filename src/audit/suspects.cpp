#include "audit/suspects.h"

#include <algorithm>
#include <map>

#include "audit/observations.h"

namespace earmark {
namespace {

// A session stands for its recordings if it is suspect itself, or if they all are. The surest are first.
void merge_into_sessions(std::vector<SuspectRecording>& suspects, const Cast& cast) {
  const auto key_of = [&](const SuspectRecording& suspect) {
    return std::pair(suspect.role, cast.recordings[suspect.recording].session);
  };
  const auto recordings_in = [&](uint32_t session) {
    return std::ranges::equal_range(cast.recordings, session, {}, &ListedRecording::session);
  };
  std::map<std::pair<Role, uint32_t>, size_t> covered;
  for (const SuspectRecording& suspect : suspects) covered[key_of(suspect)] += recordings_of(suspect, cast).size();
  std::vector<SuspectRecording> merged;
  for (SuspectRecording suspect : suspects) {
    size_t& count = covered[key_of(suspect)];
    const auto session = recordings_in(key_of(suspect).second);
    if (count == 0) continue;
    if (count >= session.size() && session.size() > 1) {
      suspect.whole_session = true;
      suspect.recording = session.begin() - cast.recordings.begin();
      count = 0;
    }
    merged.push_back(suspect);
  }
  suspects = std::move(merged);
}

}  // namespace

std::vector<uint32_t> recordings_of(const SuspectRecording& suspect, const Cast& cast) {
  std::vector<uint32_t> recordings{suspect.recording};
  for (uint32_t i = suspect.recording + 1; suspect.whole_session && i < cast.recordings.size(); ++i) {
    if (cast.recordings[i].session != cast.recordings[suspect.recording].session) break;
    recordings.push_back(i);
  }
  return recordings;
}

void describe_suspects(std::vector<SuspectRecording>& suspects, const SpeakerTrials& trials, double threshold) {
  if (suspects.empty()) return;
  std::ranges::stable_sort(suspects, {}, [](const SuspectRecording& suspect) { return -suspect.z; });
  const Cast& cast = trials.cast;
  merge_into_sessions(suspects, cast);
  std::vector<PerRole<SuspectRecording*>> of_recording(cast.recordings.size());
  for (SuspectRecording& suspect : suspects) {
    for (const uint32_t recording : recordings_of(suspect, cast)) {
      if (of_recording[recording][suspect.role] == nullptr) of_recording[recording][suspect.role] = &suspect;
    }
  }
  const auto count = [&](uint32_t recording, Role role, double score) {
    if (SuspectRecording* suspect = of_recording[recording][role])
      suspect->tally.add(score, (score < threshold) == (role == kGoat));
  };
  trials.targets.for_each([&](size_t i, uint32_t enrolled, uint32_t test) {
    if (of_recording[enrolled][kGoat] == of_recording[test][kGoat]) return;
    count(enrolled, kGoat, trials.targets.scores[i]);
    count(test, kGoat, trials.targets.scores[i]);
  });
  std::map<std::pair<SuspectRecording*, uint32_t>, ScoreTally> against;
  trials.nontargets.for_each([&](size_t i, uint32_t enrolled, uint32_t test) {
    const double score = trials.nontargets.scores[i];
    count(enrolled, kLamb, score);
    count(test, kWolf, score);
    for (const auto& [own, other] : {std::pair{enrolled, test}, {test, enrolled}}) {
      if (SuspectRecording* suspect = of_recording[own][kGoat])
        against[{suspect, cast.speaker_of(other)}].add(score, false);
    }
  });

  // Among many strangers one will pass the threshold, so it takes a score well on the way to a typical target's.
  const double like_a_target = (threshold + ScoreScale(trials.targets.scores).center) / 2;
  for (const auto& [key, tally] : against) {
    SuspectRecording& suspect = *key.first;
    if (tally.trials < 2 || tally.mean() < std::max(like_a_target, suspect.tally.mean()) ||
        tally.mean() <= suspect.mean_against_them)
      continue;
    suspect.sounds_like = key.second;
    suspect.mean_against_them = tally.mean();
  }
}

}  // namespace earmark
