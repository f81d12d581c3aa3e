#pragma once

#include <vector>

#include "audit/aging_trials.h"
#include "audit/speaker_sums.h"

// Kelly and Harte's third experiment: aging beside the variability of sessions.
namespace earmark {

struct GapDistribution {
  bool one_session = false;
  double from = 0;  // years
  double to = 0;
  size_t speakers = 0;
  LineSums trials{};  // score against gap
  // Within speakers, from a gap of zero, in deviations of the scores between sessions.
  Measured drop{};
  std::vector<size_t> histogram{};
};

struct SessionVariability {
  // Those that have trials: of one session, of one year, and about 2, 5, 10, 20 and 30 or more years apart.
  std::vector<GapDistribution> distributions;
  Interval histogram_scores;
  double deviation = NAN;      // of one speaker's scores between sessions, at the shortest gaps that there are
  double deviation_gap = NAN;  // the mean of those gaps
  // The gap at which the drop reaches that deviation; infinite if it never does.
  Measured horizon;
};

SessionVariability compare_with_sessions(const DatedTrials& trials, const Resampling& resampling);

}  // namespace earmark
