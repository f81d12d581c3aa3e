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
  float thin = 0;  // of bass
  float noisy = 0;
  float child = 0;
  float high = 0;  // of pitch
  float several = 0;

  static Traits of(const Conditions& conditions);
};

constexpr size_t kTerms = 29;

using Terms = std::array<float, kTerms>;

// What a calibration is linear in. The same for (a, b) as for (b, a). Model files hold one weight per term, so a change
// here is a change of their format.
Terms terms_of(const Traits& a, const Traits& b);

}  // namespace earmark
