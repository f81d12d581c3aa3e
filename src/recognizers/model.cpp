#include "recognizers/model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "math/statistics.h"

namespace earmark {

Voiceprint Model::combine(std::span<const Evidence* const> recordings) const {
  // A longer recording says more about the voice, but no more about other days and microphones.
  constexpr float kMostCountedSeconds = 20;
  Voiceprint voiceprint;
  Conditions& all = voiceprint.conditions;
  all.recordings = 0;
  float seconds = 0;
  for (const Evidence* recording : recordings) {
    seconds += recording->conditions.seconds;
    if (!recording->usable()) continue;
    Conditions conditions = recording->conditions;
    conditions.child = child_cue(recording->voice_shape);
    conditions.seconds = std::sqrt(std::min(conditions.seconds, kMostCountedSeconds));
    voiceprint.embedding.resize(recording->embedding.size());
    add_scaled(voiceprint.embedding, recording->embedding, conditions.seconds);
    all.merge(conditions);
    ++all.recordings;
  }
  all.seconds = seconds;
  normalize(voiceprint.embedding);
  if (voiceprint.usable()) voiceprint.traits = Traits::of(all);
  return voiceprint;
}

Cohort::IsSelf Model::self_test(const Traits& voice, const Cohort::IsSelf& known_self) const {
  static const double least_rarity = normal_upper_quantile(Calibration::kRareRate);
  return [this, voice, known_self](size_t member, float cosine) {
    return (known_self && known_self(member, cosine)) ||
           plain.rarity(cosine, terms_of(voice, cohort.value().traits[member])) >= least_rarity;
  };
}

void Model::place(Voiceprint& voiceprint, const Cohort::IsSelf& known_self) const {
  if (!cohort || !voiceprint.usable()) return;
  voiceprint.placement = cohort->place(voiceprint.embedding, self_test(voiceprint.traits, known_self));
  voiceprint.covered = cohort->covers(voiceprint.placement, voiceprint.traits);
}

Voiceprint Model::enroll(std::span<const Evidence* const> recordings) const {
  Voiceprint voiceprint = combine(recordings);
  place(voiceprint);
  return voiceprint;
}

Voiceprint Model::enroll(const Evidence& recording) const { return enroll(std::array{&recording}); }

Comparison Model::compare(const Voiceprint& a, const Voiceprint& b) const {
  const Terms terms = terms_of(a.traits, b.traits);
  const double cosine = dot(a.embedding, b.embedding);
  Comparison result{cosine, plain.llr(cosine, terms), plain.rarity(cosine, terms)};
  if (!cohort) return result;
  result.score = normalized_score(a.placement, b.placement);
  // Two voices that are both unlike the cohort would seem alike for that alone.
  if (!a.covered && !b.covered) return result;
  result.llr = normalized.llr(result.score, terms);
  const double rarity = normalized.rarity(result.score, terms);
  result.rarity = vouched ? rarity : std::min(rarity, result.rarity);
  return result;
}

}  // namespace earmark
