#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "data/score_table.h"
#include "math/hypothesis.h"

namespace earmark {

// Trials whose speakers are known, and agree with their labels. Higher scores are more alike.
struct SpeakerTrials {
  const Cast& cast;
  const ClassScores& targets;
  const ClassScores& nontargets;

  size_t speakers() const { return cast.speakers.size(); }

  template <typename Visit>
  void for_each_enrolled_by(size_t speaker, const ClassScores& trials, Visit visit) const {
    trials.for_each(cast.speaker_starts[speaker], cast.speaker_starts[speaker + 1], visit);
  }
};

// A speaker takes part as their own target, as the enrolled side of nontarget trials, and as their test side.
enum Role : uint8_t { kGoat, kLamb, kWolf };
constexpr std::array<Role, 3> kRoles = {kGoat, kLamb, kWolf};
constexpr std::array<std::string_view, 3> kRoleNames = {"goat", "lamb", "wolf"};
constexpr std::array<std::string_view, 3> kRolePlurals = {"goats", "lambs", "wolves"};

template <typename T>
using PerRole = std::array<T, kRoles.size()>;

// Of the speakers or groups that are named, the share that may be named wrongly.
constexpr double kFalseDiscoveryRate = 0.05;

struct ScoreTally {
  size_t trials = 0;
  size_t errors = 0;
  double sum = 0;
  double highest = -HUGE_VAL;

  void add(double score, bool error) {
    ++trials;
    errors += error ? 1 : 0;
    sum += score;
    highest = std::max(highest, score);
  }

  double mean() const { return trials > 0 ? sum / trials : NAN; }
  double rate() const { return trials > 0 ? static_cast<double>(errors) / trials : NAN; }
};

struct RecordingTallies {
  ScoreTally targets;
  ScoreTally nontargets;
};

// The nontarget trials of one enrolled speaker and one test speaker.
struct SpeakerPair {
  uint32_t enrolled;
  uint32_t test;
  double mean;  // to 12 decimals, so that equal means tie
  uint32_t trials = 0;
  uint32_t errors = 0;
};

struct RoleProfile {
  std::vector<size_t> trials;
  std::vector<size_t> errors;
  std::vector<double> means;  // of the target scores, or of the pairs' means; NaN with no trials
};

// What the trials come to at one threshold, by speaker, recording and pair of speakers.
struct Profile {
  PerRole<RoleProfile> roles;
  std::vector<RecordingTallies> as_enrolled;
  std::vector<RecordingTallies> as_test;
  Samples target_scores;            // of each speaker, sorted
  Samples highest_impostor_scores;  // of each speaker's test recordings
  std::vector<SpeakerPair> pairs;   // by enrolled speaker
};

Profile profile_speakers(const SpeakerTrials& trials, double threshold);

}  // namespace earmark
