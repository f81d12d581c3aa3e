#pragma once

#include <optional>

#include "audit/aging_trials.h"
#include "audit/speaker_sums.h"

namespace earmark {

// The age from which a year of life costs more, or less, than a year before it.
struct TurningPoint {
  Measured age;
  Measured slope_before;
  Measured slope_after;
};

struct TurnSearch {
  static constexpr double kLevel = 0.01;

  std::optional<Interval> ages{};  // that were tried; none where too few speakers have years on both sides of any
  double p = NAN;                  // of so clear a change at any of them, if there were none
  std::optional<TurningPoint> found{};
};

// A window's slope mixes all the ages that it spans, so the fit is to the pairs of years themselves: their score falls
// by a further amount for each year between them that lies past the turning point. Beside that it has a level for each
// speaker, a trend in age, and a free curve in the gap, so that a decay which merely bends is not taken for a turn.
TurnSearch find_turning_point(const DatedTrials& trials, const Resampling& resampling);

}  // namespace earmark
