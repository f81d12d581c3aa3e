#include "features/voice_measures.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "math/statistics.h"

namespace earmark {
namespace {

constexpr size_t kMeasuredBands = 32;
constexpr size_t kBandHz = kSampleRate / 2 / kMeasuredBands;

float mean_of(const std::vector<float>& values) {
  return values.empty() ? NAN : static_cast<float>(moments(values).mean);
}

float median_of(const std::vector<float>& values) { return values.empty() ? NAN : quantile(values, 0.5); }

float range_of(const std::vector<float>& values) { return quantile(values, 0.95) - quantile(values, 0.05); }

// Where a change of pitch is greater than this, the tracker has jumped.
constexpr float kLargestStepSemitones = 3;

void add_pitch(const VoiceTracks& tracks, std::span<const size_t> voiced, std::vector<float>& values) {
  std::vector<float> hz;
  std::vector<float> semitones;
  std::vector<float> speeds;
  for (size_t n = 0; n < voiced.size(); ++n) {
    semitones.push_back(12 * std::log2(hz.emplace_back(tracks.pitch[voiced[n]].hz)));
    if (n == 0 || voiced[n - 1] + 1 != voiced[n]) continue;
    const float step = std::abs(semitones[n] - semitones[n - 1]);
    if (step < kLargestStepSemitones) speeds.push_back(step / static_cast<float>(seconds_of(kMeasureHop)));
  }
  values.insert(values.end(), {mean_of(hz), median_of(hz), range_of(semitones), mean_of(speeds)});
}

void add_perturbation(const VoiceTracks& tracks, std::vector<float>& values) {
  Perturbation sums;
  for (const Perturbation& frame : tracks.perturbation) {
    sums = {sums.jitter + frame.cycles * frame.jitter, sums.shimmer + frame.cycles * frame.shimmer,
            sums.cycles + frame.cycles};
  }
  values.insert(values.end(), {sums.jitter / sums.cycles, sums.shimmer / sums.cycles});
}

void add_spectrum(const VoiceTracks& tracks, std::span<const size_t> voiced, std::vector<float>& values) {
  std::vector<float> levels;
  std::vector<float> spectrum(kSpectrumBins);
  for (const size_t t : voiced) {
    levels.push_back(tracks.decibels(t));
    add_scaled(spectrum, tracks.spectra.row(t), 1);
  }
  scale(spectrum, 1 / std::reduce(spectrum.begin(), spectrum.end(), 1e-30));
  values.insert(values.end(), {median_of(levels), range_of(levels), spectral_slope(spectrum)});
  for (size_t band = 0; band < kMeasuredBands; ++band) {
    const auto bins =
        std::span(spectrum).subspan(band * (kSpectrumBins / kMeasuredBands), kSpectrumBins / kMeasuredBands);
    values.push_back(to_decibels(std::reduce(bins.begin(), bins.end())));
  }
}

}  // namespace

const std::vector<std::string>& VoiceMeasures::names() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> names = {"f0_mean", "f0_median", "f0_range", "f0_slope"};
    for (int n = 1; n <= 4; ++n) names.insert(names.end(), {fmt::format("f{}_mean", n), fmt::format("f{}_median", n)});
    names.insert(names.end(), {"jitter", "shimmer", "energy_median", "energy_range", "spectral_slope"});
    for (const char* kind : {"spectrum", "roots"}) {
      for (size_t band = 0; band < kMeasuredBands; ++band) names.push_back(fmt::format("{}_{}", kind, band * kBandHz));
    }
    return names;
  }();
  return all;
}

VoiceMeasures VoiceMeasures::of(const VoiceTracks& tracks) {
  std::vector<size_t> voiced;
  for (size_t t = 0; t < tracks.frames(); ++t) {
    if (tracks.pitch[t].hz > 0) voiced.push_back(t);
  }
  VoiceMeasures measures{seconds_of(voiced.size() * kMeasureHop)};
  if (measures.voiced_seconds < kLeastVoicedSeconds) return {};
  add_pitch(tracks, voiced, measures.values);
  std::vector<float> roots(kMeasuredBands);
  for (size_t n = 0; n < Formants().size(); ++n) {
    std::vector<float> hz;
    for (const size_t t : voiced) {
      if (tracks.formants[t][n] > 0) ++roots[static_cast<size_t>(hz.emplace_back(tracks.formants[t][n])) / kBandHz];
    }
    if (n < 4) measures.values.insert(measures.values.end(), {mean_of(hz), median_of(hz)});
  }
  add_perturbation(tracks, measures.values);
  add_spectrum(tracks, voiced, measures.values);
  scale(roots, 1 / std::reduce(roots.begin(), roots.end(), 1e-30));
  measures.values.insert(measures.values.end(), roots.begin(), roots.end());
  return measures;
}

VoiceMeasures VoiceMeasures::of(SoundView sound) {
  const size_t pieces = 1 + sound.size() / kMeasuredAtOnce;
  const size_t length = sound.size() / pieces;
  VoiceMeasures all;
  for (size_t n = 0; n < pieces; ++n) all.merge(of({sound.subspan(n * length, length), VoiceTracks::everything}));
  return all;
}

void VoiceMeasures::merge(const VoiceMeasures& other) {
  if (other.values.empty()) return;
  values.resize(other.values.size(), NAN);
  voiced_seconds += other.voiced_seconds;
  const auto share = static_cast<float>(other.voiced_seconds / voiced_seconds);
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(other.values[i]))
      values[i] = std::isnan(values[i]) ? other.values[i] : std::lerp(values[i], other.values[i], share);
  }
}

}  // namespace earmark
