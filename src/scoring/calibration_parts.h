#pragma once

#include <cstddef>
#include <vector>

#include "math/regression.h"

// What the calibrations of voices and of words share.
namespace earmark {

// Strangers' high scores under one trial's conditions, as the tail of a normal distribution.
struct Tail {
  // `gap` is from the score at the common rate to that at the rare one.
  Tail(double common, double gap);

  double rarity(double score) const;

  double common;
  double deviation;
};

// From what a linear fit says, to what may be said.
double bounded_llr(double linear, double rarity);

// Of such a fit.
Loss llr_loss(double linear, bool target, double weight);

float weakest_rejection_of(const std::vector<float>& target_llrs);

// Few pairs of speakers seldom hold one as alike as the most alike in a thousand, so the threshold is raised by this
// share of the tail's gap.
double margin_for_few_pairs(size_t pairs);

}  // namespace earmark
