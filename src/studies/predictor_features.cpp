#include "studies/predictor_features.h"

#include <algorithm>

#include "math/statistics.h"
#include "studies/speaker_gmms.h"

namespace earmark {
namespace {

enum Seen : uint8_t {
  kOwnScore,
  kOwnLlr,
  kUsualScore,
  kUsualLlr,
  kHighScore,
  kHighLlr,
  kNorm,
  kSeconds,
  kPitch,
  kChild,
  kSeenCount
};

constexpr size_t kSummedCepstra = 13;

// Of the values that are numbers.
template <typename ValueOf>
float mean_over(std::span<const size_t> chosen, ValueOf value_of) {
  ScoreTally tally;
  for (const size_t u : chosen) {
    if (const double value = value_of(u); std::isfinite(value)) tally.add(value, false);
  }
  return static_cast<float>(tally.mean());
}

}  // namespace

std::vector<float> speech_statistics(SoundView speech) {
  std::vector<float> values = VoiceMeasures::of(speech).values;
  values.resize(VoiceMeasures::names().size(), NAN);
  const Matrix cepstra = transpose(SpeakerGmms::frames_of(speech));
  for (size_t c = 0; c < std::min(kSummedCepstra, cepstra.rows()); ++c) {
    const auto [mean, deviation] = moments(cepstra.row(c));
    values.insert(values.end(), {static_cast<float>(mean), static_cast<float>(deviation)});
  }
  values.resize(PredictorFeatures::width({.stoll = true}), NAN);
  return values;
}

PredictorFeatures::PredictorFeatures(const Predictor& predictor, const Model* model, int threads)
    : plan_(predictor.plan), model_(model) {
  if (!plan_.stoll) crowd_.emplace(*model, predictor.crowd, kUtterancesInCrowd, threads);
}

size_t PredictorFeatures::width(const PredictorPlan& plan) {
  const std::vector<std::string>& names = VoiceMeasures::names();
  if (!plan.stoll) return kSeenCount;
  if (plan.statistics == Statistics::measures)
    return static_cast<size_t>(std::ranges::find(names, "spectrum_0") - names.begin());
  return names.size() + (plan.statistics == Statistics::cepstra ? 2 * kSummedCepstra : 0);
}

std::vector<size_t> PredictorFeatures::trusted(Side side) {
  return side == kAsTarget ? std::vector<size_t>{kOwnScore, kOwnLlr} : std::vector<size_t>{kUsualScore, kUsualLlr};
}

Matrix PredictorFeatures::of(const HeardSpeaker& speaker, const std::vector<std::vector<size_t>>& choices) const {
  Matrix rows(choices.size(), width(plan_));
  if (plan_.stoll) {
    for (size_t c = 0; c < choices.size(); ++c) {
      for (size_t f = 0; f < rows.columns(); ++f)
        rows.row(c)[f] = mean_over(choices[c], [&](size_t u) { return speaker.utterances[u].statistics[f]; });
    }
    return rows;
  }
  const std::vector<Voiceprint> parts = speaker.voiceprints(*model_, Use::both);
  const auto among_own = levels_between(*model_, parts, parts);
  const std::vector<Likeness> likeness = crowd_->likeness(parts, speaker.name);
  for (size_t c = 0; c < choices.size(); ++c) {
    const std::span<float> row = rows.row(c);
    const auto mean = [&](auto value_of) { return mean_over(choices[c], value_of); };
    const Level own = own_level(speaker, among_own, choices[c]);
    row[kOwnScore] = static_cast<float>(own.score);
    row[kOwnLlr] = static_cast<float>(own.llr);
    row[kUsualScore] = mean([&](size_t u) { return likeness[u].usual.score; });
    row[kUsualLlr] = mean([&](size_t u) { return likeness[u].usual.llr; });
    row[kHighScore] = mean([&](size_t u) { return likeness[u].high.score; });
    row[kHighLlr] = mean([&](size_t u) { return likeness[u].high.llr; });
    row[kNorm] = mean([&](size_t u) { return std::log(speaker.utterances[u].evidence.norm); });
    row[kSeconds] = mean([&](size_t u) { return std::log(parts[u].conditions.seconds); });
    row[kPitch] = mean([&](size_t u) { return std::log(parts[u].conditions.pitch_hz); });
    row[kChild] = mean([&](size_t u) { return parts[u].traits.child; });
  }
  return rows;
}

}  // namespace earmark
