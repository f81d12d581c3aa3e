#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "audit/dependence.h"
#include "audit/pairing.h"

// The trials of each role, as the observations of dependence.h.
namespace earmark {

// Turns one class's scores into standard deviations from their median. Neither a few wild scores nor a code for failure
// such as -1e10 can upset it.
struct ScoreScale {
  double center = 0;
  double deviation = 1;

  explicit ScoreScale(const std::vector<double>& scores);

  double operator()(double score) const { return std::clamp((score - center) / deviation, -10.0, 10.0); }
};

struct RoleObservations {
  std::vector<Observation> all;
  std::vector<size_t> starts;  // of each speaker's, and then their end

  std::span<const Observation> of(size_t speaker) const {
    return {all.data() + starts[speaker], all.data() + starts[speaker + 1]};
  }
};

// Whether each speaker is enrolled once, as a model that is not one of the recordings. The model then stands for them.
bool enrolled_as_models(const Cast& cast, const Profile& profile);

// Trials within one session are left out, unless there are no others.
RoleObservations observe_targets(const SpeakerTrials& trials, double threshold, bool models);

struct NontargetView {
  const SpeakerTrials& trials;
  double threshold;
  bool models;
  const std::vector<uint8_t>& left_out;  // recordings
  ScoreScale scale;
  const std::vector<SpeakerPair>& pairs;
  Pairing pairing;
};

// One for each of a speaker's recordings and each other speaker, less what the pairing and that speaker explain.
RoleObservations observe_nontargets(const NontargetView& view, Role role);

}  // namespace earmark
