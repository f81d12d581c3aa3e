// Prosody: the level and movement of pitch and energy in each region between pauses (after Kajarekar and others, 2004).
// A recording's vector is their mean over its regions.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "features/voice_tracks.h"
#include "math/statistics.h"
#include "recognizers/vector_recognizer.h"

namespace earmark {
namespace {

constexpr size_t kContourValues = 11;
constexpr size_t kRegionValues = 2 * kContourValues + 7;

struct Region {
  size_t first;
  size_t end;
};

std::vector<Region> regions_in(std::span<const float> levels) {
  constexpr float kQuietBelowDb = 28;
  constexpr size_t kShortestPause = 8;
  const float floor = quantile({levels.begin(), levels.end()}, 0.95) - kQuietBelowDb;
  std::vector<Region> regions;
  for (size_t t = 0; t < levels.size(); ++t) {
    if (levels[t] < floor) continue;
    if (regions.empty() || t - regions.back().end >= kShortestPause) regions.push_back({t, t});
    regions.back().end = t + 1;
  }
  return regions;
}

float mean_of(std::span<const float> values) { return values.empty() ? 0 : static_cast<float>(moments(values).mean); }

// Of a track with at least five values. A step greater than `jump` is no movement but a gap.
void describe_contour(const std::vector<float>& track, float jump, std::vector<float>& values) {
  std::vector<float> rises;
  std::vector<float> falls;
  std::vector<float> bends;
  for (size_t t = 2; t < track.size(); ++t) {
    const float step = track[t] - track[t - 1];
    const float before = track[t - 1] - track[t - 2];
    if (std::abs(step) > jump || std::abs(before) > jump) continue;
    (step > 0 ? rises : falls).push_back(std::abs(step));
    bends.push_back(std::abs(step - before));
  }
  const float middle = quantile(track, 0.5);
  const size_t fifth = track.size() / 5;
  const auto damped = [](float size) { return std::log(size + 0.02F); };
  values.insert(values.end(),
                {middle, quantile(track, 0.1) - middle, quantile(track, 0.9) - middle,
                 damped(static_cast<float>(moments(track).deviation)), mean_of(std::span(track).first(fifth)) - middle,
                 mean_of(std::span(track).last(fifth)) - middle,
                 static_cast<float>(std::ranges::max_element(track) - track.begin()) / static_cast<float>(track.size()),
                 damped(mean_of(rises)), damped(mean_of(falls)), damped(mean_of(bends)),
                 static_cast<float>(rises.size()) / static_cast<float>(bends.size() + 1)});
}

// Its weight, and then its values. Nothing for a region with next to no voice.
std::vector<float> describe(const VoiceTracks& tracks, std::span<const float> levels, Region region) {
  constexpr size_t kFewestVoiced = 5;
  std::vector<float> semitones;
  std::vector<float> voicing;
  std::vector<float> jitter;
  std::vector<float> shimmer;
  float onsets = 0;
  float peaks = 0;
  for (size_t t = region.first; t < region.end; ++t) {
    if (tracks.pitch[t].hz == 0) continue;
    semitones.push_back(12 * std::log2(tracks.pitch[t].hz / 150));
    voicing.push_back(tracks.pitch[t].voicing);
    onsets += t == region.first || tracks.pitch[t - 1].hz == 0 ? 1 : 0;
    // A syllable is the loudest of the 100 ms about it.
    const size_t from = std::max<size_t>(t, 5) - 5;
    peaks += levels[t] == std::ranges::max(levels.subspan(from, std::min(levels.size(), t + 6) - from)) ? 1 : 0;
    if (tracks.perturbation[t].cycles == 0) continue;
    jitter.push_back(std::log(tracks.perturbation[t].jitter + 1e-3F));
    shimmer.push_back(std::log(tracks.perturbation[t].shimmer + 1e-2F));
  }
  if (semitones.size() < kFewestVoiced || jitter.empty()) return {};
  const auto frames = static_cast<float>(region.end - region.first);
  std::vector<float> values = {1,
                               std::log(frames),
                               static_cast<float>(semitones.size()) / frames,
                               100 * onsets / frames,
                               100 * peaks / frames,
                               mean_of(voicing),
                               mean_of(jitter),
                               mean_of(shimmer)};
  describe_contour(semitones, 3, values);
  describe_contour({&levels[region.first], &levels[region.end - 1] + 1}, 30, values);
  scale(values, static_cast<double>(semitones.size()));
  return values;
}

class Prosody : public VectorSource, Embedder {
 public:
  Prosody(const SystemRecipe& /*recipe*/, const Archive& /*archive*/, int /*threads*/)
      : Embedder(Pooling::sum, 1 + kRegionValues) {}

  const Embedder& embedder() const override { return *this; }
  std::string fingerprint() const override { return fingerprint_of("prosody", {}); }
  size_t dimensions() const override { return kRegionValues; }

  Matrix vectors(Matrix evidence) const override {
    Matrix means(evidence.rows(), kRegionValues);
    for (size_t i = 0; i < means.rows(); ++i)
      add_scaled(means.row(i), evidence.row(i).subspan(1), 1 / evidence.row(i)[0]);
    return means;
  }

 private:
  std::vector<float> embed(SoundView speech, const Conditions& /*conditions*/) const override {
    // At one level, as the recording's own says nothing of the speaker.
    Sound even(speech.begin(), speech.end());
    scale(even, amplitude_of_db(-25 - level_db(speech)));
    const VoiceTracks tracks(even, VoiceTracks::with_cycles);
    std::vector<float> levels(tracks.frames());
    for (size_t t = 0; t < levels.size(); ++t) levels[t] = tracks.decibels(t);
    std::vector<float> sums(width());
    for (const Region region : regions_in(levels)) {
      if (const std::vector<float> values = describe(tracks, levels, region); !values.empty())
        add_scaled(sums, values, 1);
    }
    return sums[0] > 0 ? sums : std::vector<float>();
  }
};

void train_nothing(const TrainingSet& /*set*/, const SystemRecipe& /*recipe*/, Archive& /*archive*/) {}

}  // namespace

Method prosody_method() { return vector_method<Prosody, train_nothing>("prosody", " backend "); }

}  // namespace earmark
