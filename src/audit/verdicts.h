#pragma once

#include <optional>
#include <vector>

#include "audit/dependence.h"
#include "audit/grouping.h"
#include "audit/rates.h"
#include "audit/suspects.h"

// Goats, lambs and wolves, named only on evidence that survives the trials' dependence, their pairing, the loss of any
// one session, and the number of speakers tested. docs/audit-methods.md has the reasoning.
namespace earmark {

// A difference smaller than this, in standard deviations of the class's scores, names nobody however sure it is.
constexpr double kLeastEffect = 0.1;

enum class Standing : uint8_t { absent, too_few_trials, ordinary, rests_on_one_session, named };

constexpr std::string_view to_string(Standing standing) {
  constexpr std::array<std::string_view, 5> kNames = {"absent", "too_few_trials", "ordinary", "rests_on_one_session",
                                                      "named"};
  return kNames[static_cast<size_t>(standing)];
}

struct SpeakerVerdict {
  Standing standing = Standing::absent;
  double effect = NAN;  // how much worse than the typical speaker, in standard deviations
  double standard_error = NAN;
  double p = NAN;
  double false_discovery_rate = NAN;
  double independent_trials = 0;  // what their trials are worth for an error rate
  ShrunkenRate errors{};
};

struct RoleVerdicts {
  std::vector<SpeakerVerdict> speakers;
  RoleProfile profile{};                       // of the trials that were judged
  Variances variances{};                       // within a speaker, in squared standard deviations
  double speaker_deviation = NAN;              // of the speakers' true means
  std::optional<TestResult> any_difference{};  // between the speakers
  ChanceShares chance{};

  size_t count(Standing standing) const;
};

struct Verdicts {
  PerRole<RoleVerdicts> roles;
  std::vector<SuspectRecording> suspects;  // the surest first
  bool enrolled_as_models = false;
  bool symmetric = false;  // each pair was listed once, and counts both ways: lambs and wolves are then the same
  size_t hidden_groupings = 0;
};

struct VerdictOptions {
  double threshold = 0;
  bool intervals = true;
  uint64_t seed = 1;
  int threads = 1;
};

Verdicts judge_speakers(const SpeakerTrials& trials, const Profile& profile, const std::vector<Grouping>& groupings,
                        const VerdictOptions& options);

}  // namespace earmark
