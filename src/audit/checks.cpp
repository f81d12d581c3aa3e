#include "audit/checks.h"

#include "scoring/metrics.h"

namespace earmark {
namespace {

bool speakers_known(const Cast& cast, uint32_t enrolled, uint32_t test) {
  return cast.speaker_of(enrolled) != kNoIndex && cast.speaker_of(test) != kNoIndex;
}

bool same_speaker(const Cast& cast, uint32_t enrolled, uint32_t test) {
  return cast.speaker_of(enrolled) == cast.speaker_of(test);
}

}  // namespace

TrialChecks check_trials(const ScoreTable& table, int threads) {
  const Cast& cast = table.cast;
  TrialChecks checks;
  std::vector<double> across_sessions;
  // For each class and test recording, the enrolled recording that it last met.
  std::vector<std::array<uint32_t, 2>> last_met(cast.recordings.size(), {kNoIndex, kNoIndex});
  for (size_t recording = 0; recording < cast.recordings.size(); ++recording) {
    for (size_t kind = 0; kind < 2; ++kind) {
      const ClassScores& trials = kind == 0 ? table.targets : table.nontargets;
      trials.for_each(recording, recording + 1, [&](size_t i, uint32_t enrolled, uint32_t test) {
        const auto note = [&](TrialChecks::Found& found) {
          if (found.count++ == 0)
            found.example = fmt::format("{} {}", cast.recordings[enrolled].id, cast.recordings[test].id);
        };
        if (cast.has_ids && std::exchange(last_met[test][kind], enrolled) == enrolled) note(checks.duplicates);
        if (cast.has_ids && kind == 1 && last_met[test][0] == enrolled) note(checks.conflicting_labels);
        if (!speakers_known(cast, enrolled, test)) {
          if (!cast.speakers.empty()) note(checks.unknown_speakers);
        } else if (same_speaker(cast, enrolled, test) != (kind == 0)) {
          note(checks.against_speakers);
        }
        if (kind == 1) return;
        if (cast.has_sessions && cast.recordings[enrolled].session == cast.recordings[test].session) {
          note(checks.same_session_targets);
        } else {
          across_sessions.push_back(trials.scores[i]);
        }
      });
    }
  }
  if (checks.same_session_targets.count > 0 && !across_sessions.empty()) {
    checks.eer_across_sessions =
        measure_detection(across_sessions, table.nontargets.scores, {.threads = threads}).eer_interpolated;
  }
  return checks;
}

void keep_trials_with_speakers(ScoreTable& table) {
  for (ClassScores* trials : {&table.targets, &table.nontargets}) {
    const auto fits = [&](size_t, uint32_t enrolled, uint32_t test) {
      return speakers_known(table.cast, enrolled, test) &&
             same_speaker(table.cast, enrolled, test) == (trials == &table.targets);
    };
    size_t fitting = 0;
    trials->for_each([&](size_t i, uint32_t enrolled, uint32_t test) { fitting += fits(i, enrolled, test) ? 1 : 0; });
    if (fitting < trials->scores.size()) *trials = filtered(*trials, fits);
  }
}

}  // namespace earmark
