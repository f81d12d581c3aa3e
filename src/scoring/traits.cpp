#include "scoring/traits.h"

#include <algorithm>
#include <cmath>

#include "math/statistics.h"

namespace earmark {

Traits Traits::of(const Conditions& conditions, float child_cue, float learner_cue) {
  const auto scaled = [](float value, double from, double to) { return static_cast<float>(ramp(value, from, to)); };
  return {.brief = 1 / std::sqrt(std::clamp(conditions.seconds, 0.8F, 60.0F)),
          .narrow = scaled(conditions.bandwidth_hz, 7000, 4000),
          .thin = scaled(conditions.bass_db, -4, -17),
          .thinner = scaled(conditions.bass_db, -17, -30),
          .thinnest = scaled(conditions.bass_db, -30, -45),
          .noisy = scaled(conditions.snr_db, 28, 14),
          .noisier = scaled(conditions.snr_db, 14, 4),
          .child = scaled(child_cue, 0.1, 0.8),
          .learner = scaled(learner_cue, 0.1, 0.8),
          .high = scaled(conditions.pitch_hz, 100, 280),
          .several = 1 - 1 / conditions.recordings};
}

Traits Traits::marked(const Traits& other) const {
  // An embedding's noise falls with the inverse of duration, and on a good line little of it is left by now.
  constexpr float kAmpleSeconds = 5;
  const float on_a_line = std::max({narrow, other.narrow, thinner, other.thinner});
  Traits marked = *this;
  marked.brief = std::max(0.0F, brief * brief - (1 - on_a_line) / kAmpleSeconds);
  marked.thin *= on_a_line;
  marked.high *= on_a_line;
  marked.noisy = static_cast<float>(ramp(noisy, 0.2, 1));
  // Strangers are alike only if both are of the kind.
  marked.child = std::sqrt(child * other.child);
  marked.learner = static_cast<float>(ramp(std::min(learner, other.learner), 0.5, 1));
  return marked;
}

float unlike_lines(const Traits& a, const Traits& b) { return std::abs(a.narrow - b.narrow); }

Terms terms_of(const Traits& a, const Traits& b) {
  // A fault that both sides share makes strangers alike; on one side alone it makes one person sound like two.
  const auto mean = [&](float Traits::* trait) { return (a.*trait + b.*trait) / 2; };
  const auto both = [&](float Traits::* trait) { return std::min(a.*trait, b.*trait); };
  const float brief = mean(&Traits::brief);
  const float several = 2 * mean(&Traits::several);
  const float narrow = both(&Traits::narrow);
  const float thin = (both(&Traits::thin) + both(&Traits::thinner) + both(&Traits::thinnest)) / 3;
  const float noisy = (mean(&Traits::noisy) + mean(&Traits::noisier)) / 2;
  const float high = mean(&Traits::high);
  const float child = mean(&Traits::child);
  const float learner = mean(&Traits::learner);
  const float one_narrow = unlike_lines(a, b);
  const float unlike_bass = std::abs((a.thinner + a.thinnest) - (b.thinner + b.thinnest)) / 2;
  return {kConstantTerm,
          brief,
          both(&Traits::brief),
          one_narrow,
          narrow,
          mean(&Traits::thin),
          both(&Traits::thin),
          mean(&Traits::thinner),
          both(&Traits::thinner),
          mean(&Traits::thinnest),
          both(&Traits::thinnest),
          mean(&Traits::noisy),
          both(&Traits::noisy),
          mean(&Traits::noisier),
          both(&Traits::noisier),
          high,
          several,
          std::abs(a.narrow * a.thin - b.narrow * b.thin),
          std::min(a.narrow * a.thin, b.narrow * b.thin),
          narrow * high,
          one_narrow * high,
          unlike_bass * one_narrow,
          unlike_bass * noisy,
          thin * high,
          thin * brief,
          thin * noisy,
          narrow * noisy,
          noisy * brief,
          one_narrow * brief,
          a.narrow * (1 - b.narrow) * b.noisy + b.narrow * (1 - a.narrow) * a.noisy,
          several * narrow,
          several * brief,
          child,
          child * narrow,
          child * one_narrow,
          child * noisy,
          child * brief,
          child * several,
          learner,
          learner * narrow,
          learner * noisy};
}

}  // namespace earmark
