#pragma once

#include <optional>
#include <vector>

#include "audit/profile.h"
#include "scoring/metrics.h"

// The tests of Doddington et al. (1998), as Stoll (2011, section 2.7) describes them. They take every trial for
// independent, which verdicts.h does not.
namespace earmark {

// How few speakers hold the errors, when they are ranked by their count of errors.
struct Concentration {
  size_t speakers = 0;
  size_t speakers_for_half = 0;
  double share_of_worst_quarter = NAN;  // NaN with no errors
  std::vector<double> curve{};          // the share held by the worst 1, 2, 3... speakers
};

// Of the speakers who have trials.
Concentration concentration_of(const RoleProfile& role);

// Speakers whose mean lies outside the middle 95% of what one distribution for all would give.
struct Outliers {
  std::vector<uint32_t> below;
  std::vector<uint32_t> above;
};

struct RoleTests {
  std::optional<TestResult> f;
  std::optional<TestResult> kruskal;
  std::optional<TestResult> skillings_mack;  // of lambs and wolves
  std::optional<TestResult> durbin;
  std::vector<uint32_t> most_extreme;  // the five lowest means for goats, else the five highest
  Concentration errors;
};

// Equal error rates with one recording of each speaker.
struct ChoiceOfRecording {
  size_t speakers = 0;  // who have two or more to choose from
  double best = NAN;
  double worst = NAN;
  double given = NAN;  // with every recording
};

struct Zoo {
  size_t speaker_pairs = 0;
  PerRole<RoleTests> roles;
  Outliers target_means;
  std::optional<TestResult> equal_variances;  // of target scores
  Outliers highest_impostor_means;
  size_t models = 0;            // with trials of both classes
  size_t models_outscored = 0;  // whose highest impostor score is above their mean target score

  std::optional<double> lamb_wolf_rank_sums;
  std::optional<double> lamb_wolf_means;
  std::optional<double> goat_lamb_means;
  std::optional<double> goat_wolf_means;
  std::optional<double> highest_impostor_target_means;

  ChoiceOfRecording enrollment;
  ChoiceOfRecording swapped;  // the same recordings on the test side
};

// `pooled_eer` is that of all the trials.
Zoo published_zoo(const SpeakerTrials& trials, const Profile& profile, double pooled_eer, int threads);

}  // namespace earmark
