#pragma once

#include <cstddef>
#include <vector>

#include "scoring/traits.h"

namespace earmark {

// What a score means under a trial's conditions. Each of the four parts is a weight for each term.
struct Calibration {
  // The share of strangers that score above `common` and above `rare`.
  static constexpr double kCommonRate = 0.03;
  static constexpr double kRareRate = 0.001;

  Terms slope{};
  Terms offset{};
  Terms common{};
  Terms rare{};

  // The natural log of P(score | same speaker) / P(score | different speakers).
  double llr(double score, const Terms& terms) const;

  // A stranger scores this high as often as a standard normal value exceeds the result. It is linear in the score
  // through the two fitted rates, and beyond them an extrapolation.
  double rarity(double score, const Terms& terms) const;
};

struct CalibrationTrial {
  const Traits* enrolled;
  const Traits* test;
  float score;
};

struct CalibrationTrials {
  std::vector<CalibrationTrial> targets;
  std::vector<CalibrationTrial> nontargets;
  size_t speakers = 0;
};

// The likelihood ratio by logistic regression, and the strangers' tail by quantile regression: a fit to the bulk of the
// scores says little about one in a thousand. The fewer the speakers, the closer it stays to `prior`, if there is one.
Calibration fit_calibration(const CalibrationTrials& trials, const Calibration* prior, int threads);

}  // namespace earmark
