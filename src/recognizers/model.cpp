#include "recognizers/model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "features/survey.h"
#include "math/statistics.h"
#include "scoring/fusion.h"

namespace earmark {
namespace {

// Centering on a cohort also brings out whatever two voices share that the cohort lacks, such as a studio's sound.
// The plain cosine is blind to that, so it keeps a say in the evidence, and a veto. Voices on unlike lines share no
// such thing, and their plain cosine is poor, so there it has neither.
constexpr double kPlainWeight = 2;
constexpr double kVetoMargin = 0.6;
constexpr double kUnlikeLinesMargin = 3;

// As two voices grow strange to the cohort, it loses the right to say more for them than the plain cosine does. But
// noise, a telephone or childhood outweighs whatever else they share, and the cohort has those.
double doubt_of_cohort(const Voiceprint& a, const Voiceprint& b) {
  constexpr double kFamiliar = 0.3;
  constexpr double kStrange = 1.1;
  const double known_cause =
      std::max<double>({a.traits.narrow, b.traits.narrow, ramp(std::max(a.traits.noisy, b.traits.noisy), 0.5, 0.9),
                        std::min(a.traits.child, b.traits.child)});
  return ramp((a.strangeness + b.strangeness) / 2, kFamiliar, kStrange) * (1 - known_cause);
}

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

void enroll_batch(const Model& model, std::span<const Recordings> people, Use use, std::span<Voiceprint> voiceprints) {
  std::vector<Voiceprint*> usable;
  std::vector<Recordings> heard;
  std::vector<std::string_view> lines;
  for (size_t i = 0; i < people.size(); ++i) {
    voiceprints[i] = model.describe(people[i]);
    if (voiceprints[i].conditions.recordings == 0) continue;
    usable.push_back(&voiceprints[i]);
    std::erase_if(heard.emplace_back(people[i]), [](const Evidence* recording) { return !recording->usable(); });
    lines.emplace_back(heard.back().front()->line);
  }
  for (size_t s = 0; !usable.empty() && s < model.systems.size(); ++s) {
    std::vector<Clues> voices(heard.size());
    for (size_t v = 0; v < voices.size(); ++v) {
      for (const Evidence* recording : heard[v])
        voices[v].push_back({recording->parts[s], recording->conditions.seconds});
    }
    std::vector<Print> prints = model.systems[s].prepare(voices, use, lines);
    for (size_t v = 0; v < prints.size(); ++v) usable[v]->prints.push_back(std::move(prints[v]));
  }
  for (Voiceprint* voice : model.cohort ? usable : std::vector<Voiceprint*>()) {
    voice->placement = model.cohort->place(voice->prints.front().model, model.self_test(voice->traits));
    voice->covered = model.cohort->covers(voice->placement, voice->traits);
    voice->strangeness = model.cohort->strangeness(voice->placement, voice->traits);
  }
}

}  // namespace

Embedders Model::embedders() const {
  Embedders all;
  for (const System& system : systems) all.push_back(&system.recognizer().embedder());
  return all;
}

std::string Model::fingerprint() const {
  std::string all;
  for (const System& system : systems)
    all.append(all.empty() ? "" : "+").append(system.archive().header.at("fingerprint"));
  return all;
}

bool Model::is_bare_network() const {
  if (systems.size() != 1) return false;
  const SystemRecipe& recipe = systems.front().recipe();
  return !recipe.network.empty() && recipe.backend == BackendPlan() && recipe.norm == Norm::none;
}

Voiceprint Model::describe(const Recordings& recordings) const {
  Voiceprint voiceprint;
  Conditions& all = voiceprint.conditions;
  all.recordings = 0;
  float seconds = 0;
  float shaped_weight = 0;
  std::vector<float> voice_shape(kVoiceShapeSize);
  for (const Evidence* recording : recordings) {
    seconds += recording->conditions.seconds;
    if (!recording->usable()) continue;
    Conditions conditions = recording->conditions;
    conditions.seconds = weight_of_recording(conditions.seconds);
    all.merge(conditions);
    ++all.recordings;
    if (recording->voice_shape.empty()) continue;
    add_scaled(voice_shape, recording->voice_shape, conditions.seconds);
    shaped_weight += conditions.seconds;
  }
  all.seconds = seconds;
  if (all.recordings == 0) return voiceprint;
  if (shaped_weight > 0) scale(voice_shape, 1 / shaped_weight);
  voiceprint.traits =
      shaped_weight > 0 ? Traits::of(all, child_cue(voice_shape), learner_cue(voice_shape)) : Traits::of(all, 0, 0);
  return voiceprint;
}

Cohort::IsSelf Model::self_test(const Traits& voice) const {
  static const double least_rarity = normal_upper_quantile(Calibration::kRareRate);
  return [this, voice](size_t member, float cosine) {
    return plain.value().rarity(cosine, voice, cohort.value().traits[member]) >= least_rarity;
  };
}

std::vector<Voiceprint> Model::enroll(std::span<const Recordings> people, Use use, int threads,
                                      const KnownTexts* known) const {
  // Enough to pay for reading a large model once, unless that would leave threads idle.
  const size_t batch = std::clamp<size_t>(people.size() / 4 / 16 * 16, 16, 128);
  std::vector<Voiceprint> voiceprints(people.size());
  parallel_runs(people.size(), batch, threads, [&](size_t first, size_t end) {
    enroll_batch(*this, people.subspan(first, end - first), use, std::span(voiceprints).subspan(first, end - first));
  });
  std::vector<Writings> writings(people.size());
  for (size_t p = 0; p < people.size(); ++p) {
    for (const Evidence* recording : people[p]) {
      if (recording->text) writings[p].push_back(recording->text.get());
    }
  }
  add_words(writings, {use, threads, {}, known}, voiceprints);
  return voiceprints;
}

Voiceprint Model::enroll(const Recordings& recordings, Use use) const {
  return std::move(enroll({&recordings, 1}, use, 1).front());
}

void fusion_row(std::span<const float> scores, const Traits& a, const Traits& b, std::span<float> row) {
  // These start where the range of ordinary recordings ends; sooner for a shared fault, which makes strangers alike.
  const double both_narrow = ramp(std::min(a.narrow, b.narrow), 0.2, 0.45);
  const double narrow = std::max(both_narrow, ramp(std::max(a.narrow, b.narrow), 0.4, 0.55));
  const double both_noisy = (1 - narrow) * ramp(std::min(a.noisy, b.noisy), 0.45, 0.7);
  const double noisy = std::max(both_noisy, (1 - narrow) * ramp(std::max(a.noisy, b.noisy), 0.5, 0.8));
  const std::array<double, kTrialKinds> shares = {1 - narrow - noisy, narrow - both_narrow, both_narrow,
                                                  noisy - both_noisy, both_noisy};
  for (size_t kind = 0; kind < kTrialKinds; ++kind) {
    for (size_t s = 0; s < scores.size(); ++s)
      row[kTrialKinds * s + kind] = static_cast<float>(shares[kind] * scores[s]);
    if (kind > 0) row[kTrialKinds * scores.size() + kind - 1] = static_cast<float>(shares[kind]);
  }
}

double Model::fuse(std::span<const float> scores, const Traits& a, const Traits& b) const {
  if (fusion.empty()) return std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
  std::array<float, fusion_size(Recipe::kMostSystems)> room;
  const std::span row = std::span(room).first(fusion_size(scores.size()));
  fusion_row(scores, a, b, row);
  return fused(row, fusion);
}

double Model::voice_score(const Voiceprint& enrolled, const Voiceprint& test, std::span<const float> scores) const {
  if (cohort) return normalized_score(enrolled.placement, test.placement);
  return scores.size() == 1 ? scores[0] : fuse(scores, enrolled.traits, test.traits);
}

double Model::calibration_input(const Voiceprint& enrolled, const Voiceprint& test,
                                std::span<const float> scores) const {
  if (!cohort) return fuse(scores, enrolled.traits, test.traits);
  return blend(voice_score(enrolled, test, scores), plain.value().rarity(scores[0], enrolled.traits, test.traits),
               enrolled, test);
}

Comparison Model::compare(const Voiceprint& enrolled, const Voiceprint& test) const {
  return compare(enrolled, test, system_scores({&enrolled, 1}, {&test, 1}, std::array{Trial()}).values());
}

Comparison Model::compare_voices(const Voiceprint& enrolled, const Voiceprint& test,
                                 std::span<const float> scores) const {
  constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
  const Traits& a = enrolled.traits;
  const Traits& b = test.traits;
  const double own = voice_score(enrolled, test, scores);
  if (!plain) return {{kUnknown, kUnknown, 0}, own};
  const Meaning of_plain = (*plain)(scores.size() == 1 ? fuse(scores, a, b) : own, a, b);
  // Two voices that are both unlike the cohort would seem alike for that alone.
  if (!enrolled.covered && !test.covered) return {wary_of_children(of_plain, a, b), own};
  Comparison result{normalized(blend(own, of_plain.rarity, enrolled, test), a, b), own};
  const double margin = vouched ? kVetoMargin + kUnlikeLinesMargin * unlike_lines(a, b) : 0;
  const double doubt = doubt_of_cohort(enrolled, test);
  // The threshold has to err toward caution, so it gives way twice as soon as the evidence does.
  result.rarity = std::min(result.rarity, std::lerp(of_plain.rarity + margin, wary_of_children(of_plain, a, b).rarity,
                                                    std::min(1.0, 2 * doubt)));
  result.llr -= doubt * std::max(0.0, result.llr - of_plain.llr);
  return result;
}

}  // namespace earmark
