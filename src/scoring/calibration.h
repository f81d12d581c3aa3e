#pragma once

#include <cstddef>
#include <vector>

#include "scoring/traits.h"

namespace earmark {

struct Meaning {
  // The natural log of P(score | same speaker) / P(score | different speakers).
  double llr = 0;

  // A stranger scores this high as often as a standard normal value exceeds it. It is linear in the score through the
  // two fitted rates, and beyond them an extrapolation.
  double rarity = 0;

  // Under these conditions, only one or two true speakers in a hundred have an `llr` as low as this.
  double no_match_llr = 0;

  // How much the `llr` grows for each unit of `rarity`.
  double spread = 0;
};

// What a score means under a trial's conditions. Each part is a weight for each term.
struct Calibration {
  // The share of strangers that score above `common` and above `rare`.
  static constexpr double kCommonRate = 0.03;
  static constexpr double kRareRate = 0.001;

  // These odds against always suffice for "no match".
  static constexpr double kSurestRejection = 25;

  Terms slope{};
  Terms offset{};
  Terms common{};
  Terms rare{};
  float weakest_rejection = 0;  // the `no_match_llr` under good conditions

  Meaning operator()(double score, const Traits& a, const Traits& b) const;

  // That part of the meaning alone.
  double rarity(double score, const Traits& a, const Traits& b) const;
};

struct CalibrationTrial {
  const Traits* enrolled;
  const Traits* test;
  float score;
  bool cued;  // from a corpus of the voices that the cues stand for
};

struct CalibrationTrials {
  std::vector<CalibrationTrial> targets;
  std::vector<CalibrationTrial> nontargets;
  size_t speakers = 0;
};

// The likelihood ratio by logistic regression, and the strangers' tail by quantile regression: a fit to the bulk of the
// scores says little about one in a thousand. The fewer the speakers, the closer it stays to `prior`, if there is one.
Calibration fit_calibration(CalibrationTrials trials, const Calibration* prior, int threads);

}  // namespace earmark
