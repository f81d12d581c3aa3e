#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/bootstrap.h"
#include "scoring/metrics.h"

namespace earmark {

// One figure of detection. Lower is better for each.
struct Estimate {
  std::string key;   // its place in JSON: "cllr", "min_dcf/sre08"
  std::string name;  // for people
  bool is_rate = false;
  double value = 0;
  std::optional<Interval> interval{};
};

// The interpolated EER is first.
std::vector<Estimate> estimates_of(const Detection& detection, const DetectionOptions& options);

void add_intervals(std::vector<Estimate>& estimates, const Detection& detection, const DetectionOptions& options,
                   const SpeakerTrials& trials, const SpeakerBootstrap& bootstrap);

// Two systems, on the trials that both scored.
struct SystemComparison {
  std::string name;  // of the second
  Detection first;
  Detection second;
  std::vector<Estimate> differences;  // the second less the first
};

// Throws InputError if they share no targets or no nontargets.
SystemComparison compare_systems(const ScoreTable& table, const DetectionOptions& options);

// Both systems meet the same resamples, so that what they have in common drops out.
void add_intervals(SystemComparison& comparison, const DetectionOptions& options, const SpeakerTrials& trials,
                   const SpeakerBootstrap& bootstrap);

// About `count` of the ROC's points, evenly spaced on a scale on which a rate's error is the same everywhere.
std::vector<RocPoint> thinned(const Roc& roc, size_t count);

}  // namespace earmark
