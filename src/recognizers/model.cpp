#include "recognizers/model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "features/survey.h"
#include "math/statistics.h"

namespace earmark {
namespace {

// Centering on a cohort also brings out whatever two voices share that the cohort lacks, such as a studio's sound.
// The plain cosine is blind to that, so it keeps a say in the evidence, and a veto. Voices on unlike lines share no
// such thing, and their plain cosine is poor, so there it has neither.
constexpr double kPlainWeight = 2;
constexpr double kVetoMargin = 0.6;
constexpr double kUnlikeLinesMargin = 3;

// With no cohort to meet them, new children reach the threshold about twice as often as the few dozen that it was
// fitted to. Cross-validation over the background speakers shows that.
Meaning wary_of_children(Meaning meaning, const Traits& a, const Traits& b) {
  constexpr double kMargin = 0.4;
  meaning.rarity -= kMargin * ramp((a.child + b.child) / 2, 0.3, 1);
  return meaning;
}

double blend(double normalized_score, double plain_rarity, const Voiceprint& a, const Voiceprint& b) {
  return normalized_score + kPlainWeight * (1 - unlike_lines(a.traits, b.traits)) * plain_rarity;
}

}  // namespace

Voiceprint Model::combine(std::span<const Evidence* const> recordings) const {
  // A longer recording says more about the voice, but no more about other days and microphones.
  constexpr float kMostCountedSeconds = 20;
  Voiceprint voiceprint;
  Conditions& all = voiceprint.conditions;
  all.recordings = 0;
  float seconds = 0;
  std::vector<float> voice_shape(kVoiceShapeSize);
  for (const Evidence* recording : recordings) {
    seconds += recording->conditions.seconds;
    if (!recording->usable()) continue;
    Conditions conditions = recording->conditions;
    conditions.seconds = std::sqrt(std::min(conditions.seconds, kMostCountedSeconds));
    voiceprint.embedding.resize(recording->embedding.size());
    add_scaled(voiceprint.embedding, recording->embedding, conditions.seconds);
    add_scaled(voice_shape, recording->voice_shape, conditions.seconds);
    all.merge(conditions);
    ++all.recordings;
  }
  const float total_weight = std::exchange(all.seconds, seconds);
  if (!voiceprint.usable()) return voiceprint;
  normalize(voiceprint.embedding);
  scale(voice_shape, 1 / total_weight);
  voiceprint.traits = Traits::of(all, child_cue(voice_shape), learner_cue(voice_shape));
  return voiceprint;
}

Cohort::IsSelf Model::self_test(const Traits& voice) const {
  static const double least_rarity = normal_upper_quantile(Calibration::kRareRate);
  return [this, voice](size_t member, float cosine) {
    return plain.rarity(cosine, voice, cohort.value().traits[member]) >= least_rarity;
  };
}

void Model::place(Voiceprint& voiceprint) const {
  if (!cohort || !voiceprint.usable()) return;
  voiceprint.placement = cohort->place(voiceprint.embedding, self_test(voiceprint.traits));
  voiceprint.covered = cohort->covers(voiceprint.placement, voiceprint.traits);
}

Voiceprint Model::enroll(std::span<const Evidence* const> recordings) const {
  Voiceprint voiceprint = combine(recordings);
  place(voiceprint);
  return voiceprint;
}

Voiceprint Model::enroll(const Evidence& recording) const { return enroll(std::array{&recording}); }

double Model::calibration_input(const Voiceprint& a, const Voiceprint& b) const {
  const double cosine = dot(a.embedding, b.embedding);
  if (!cohort) return cosine;
  return blend(normalized_score(a.placement, b.placement), plain.rarity(cosine, a.traits, b.traits), a, b);
}

Comparison Model::compare(const Voiceprint& a, const Voiceprint& b) const {
  const double cosine = dot(a.embedding, b.embedding);
  const Meaning of_cosine = plain(cosine, a.traits, b.traits);
  if (!cohort) return {wary_of_children(of_cosine, a.traits, b.traits), cosine};
  const double score = normalized_score(a.placement, b.placement);
  // Two voices that are both unlike the cohort would seem alike for that alone.
  if (!a.covered && !b.covered) return {wary_of_children(of_cosine, a.traits, b.traits), score};
  Comparison result{normalized(blend(score, of_cosine.rarity, a, b), a.traits, b.traits), score};
  const double margin = vouched ? kVetoMargin + kUnlikeLinesMargin * unlike_lines(a.traits, b.traits) : 0;
  result.rarity = std::min(result.rarity, of_cosine.rarity + margin);
  return result;
}

}  // namespace earmark
