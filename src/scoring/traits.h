#pragma once

#include <array>
#include <cstddef>

#include "data/conditions.h"

namespace earmark {

// Conditions on the scales that move scores: each is near 0 for one long, clean recording of a man, and near 1 at its
// extreme.
struct Traits {
  float brief = 0;
  float narrow = 0;
  // Scores do not follow the loss of bass, or the noise, in a straight line.
  float thin = 0;
  float thinner = 0;
  float thinnest = 0;
  float noisy = 0;
  float noisier = 0;
  // The networks heard few children and few learners of English, and take the voices in each group for one another.
  float child = 0;
  float learner = 0;
  float high = 0;  // of pitch
  float several = 0;

  static Traits of(const Conditions& conditions, float child_cue, float learner_cue);

  // Without the differences that clean recordings of adults show among themselves. `other` is the trial's other side.
  Traits marked(const Traits& other) const;
};

// 1 when only one side came by telephone.
float unlike_lines(const Traits& a, const Traits& b);

constexpr size_t kTerms = 41;

// The last terms, which are zero unless a side sounds like a child or a learner.
constexpr size_t kCueTerms = 9;

// The first term. It is large so that a ridge, which holds back the effects of conditions, leaves the level free.
constexpr float kConstantTerm = 10;

using Terms = std::array<float, kTerms>;

// What a calibration is linear in. The same for (a, b) as for (b, a). Model files hold one weight per term, so a change
// here is a change of their format.
Terms terms_of(const Traits& a, const Traits& b);

}  // namespace earmark
