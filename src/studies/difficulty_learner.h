#pragma once

#include <span>
#include <vector>

#include "models/svm.h"

namespace earmark {

// From a speaker's features to how difficult they are, from 0 to 1. A feature that is NaN counts as the usual one.
struct Learner {
  // Each row has a feature's values at evenly spaced ranks, or without `ranked` its mean and deviation.
  Matrix scales{};
  bool ranked = false;
  KernelMachine machine{};

  bool trained() const { return scales.rows() > 0; }
  double operator()(std::span<const float> features) const;
};

struct Lessons {
  Matrix features{};
  std::vector<double> places{};    // of each example's label among the speakers', from 0 to 1
  std::vector<size_t> speakers{};  // whose each is
};

// Ridge regression on the places' normal scores, as strong as held-out speakers ask for. It spares the `trusted`
// features, so that with few speakers it comes down to them.
Learner learn_by_ridge(const Lessons& lessons, std::span<const size_t> trusted);

// An SVM that parts the most difficult `share` from the easiest. Untrained if either is missing.
Learner learn_by_svm(const Lessons& lessons, double share, int degree, bool ranked);

}  // namespace earmark
