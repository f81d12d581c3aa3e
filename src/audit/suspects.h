#pragma once

#include <vector>

#include "audit/profile.h"

namespace earmark {

// A recording or session that scores far worse than its speaker's others. The verdicts leave it out.
struct SuspectRecording {
  Role role;
  bool whole_session;
  uint32_t recording;  // the session's first
  double z;
  ScoreTally tally{};
  uint32_t sounds_like = kNoIndex;  // a speaker whom it matches as a target would
  double mean_against_them = NAN;
};

std::vector<uint32_t> recordings_of(const SuspectRecording& suspect, const Cast& cast);

// Fills in their tallies and whom they sound like, and puts the surest first.
void describe_suspects(std::vector<SuspectRecording>& suspects, const SpeakerTrials& trials, double threshold);

}  // namespace earmark
