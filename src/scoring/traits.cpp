#include "scoring/traits.h"

#include <algorithm>
#include <cmath>

#include "math/statistics.h"

namespace earmark {

static double A=atof(getenv("A")),B=atof(getenv("B"));
Traits Traits::of(const Conditions& conditions) {
  const auto scaled = [](float value, double from, double to) { return static_cast<float>(ramp(value, from, to)); };
  return {.brief = 1 / std::sqrt(std::clamp(conditions.seconds, 0.5F, 60.0F)),
          .narrow = scaled(conditions.bandwidth_hz, 7000, 4000),
          .thin = scaled(conditions.bass_db, -8, -40),
          .noisy = scaled(conditions.snr_db, 24, 4),
          .child = scaled(conditions.child, A, B),
          .high = scaled(conditions.pitch_hz, 100, 280),
          .several = 1 - 1 / conditions.recordings};
}

Terms terms_of(const Traits& a, const Traits& b) {
  // A fault that both sides share makes strangers alike; on one side alone it makes one person sound like two.
  const auto mean = [&](float Traits::*trait) { return (a.*trait + b.*trait) / 2; };
  const auto both = [&](float Traits::*trait) { return std::min(a.*trait, b.*trait); };
  const float brief = mean(&Traits::brief);
  const float several = 2 * mean(&Traits::several);
  const float narrow = both(&Traits::narrow);
  const float thin = both(&Traits::thin);
  const float noisy = both(&Traits::noisy);
  const float child = both(&Traits::child);
  return {1,
          brief,
          both(&Traits::brief),
          mean(&Traits::narrow),
          narrow,
          mean(&Traits::thin),
          thin,
          mean(&Traits::noisy),
          noisy,
          mean(&Traits::child),
          child,
          mean(&Traits::high),
          both(&Traits::high),
          several,
          thin * thin,
          (a.thin * a.narrow + b.thin * b.narrow) / 2,
          thin * narrow,
          thin * both(&Traits::high),
          thin * brief,
          thin * mean(&Traits::noisy),
          narrow * mean(&Traits::noisy),
          noisy * noisy,
          noisy * brief,
          child * child,
          child * narrow,
          child * mean(&Traits::noisy),
          several * narrow,
          several * child,
          several * brief};
}

}  // namespace earmark
