#include "features/front_end.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "audio/resampler.h"
#include "base/error.h"
#include "features/filterbanks.h"
#include "features/linear_prediction.h"
#include "features/pitch.h"
#include "features/trajectories.h"
#include "math/statistics.h"
#include "math/vector_kernels.h"

namespace earmark {
namespace {

using std::numbers::pi;

// Energies are on a 16-bit scale. The framer's are not, so this is added to their logs.
constexpr double kPowerScale = 32768.0 * 32768.0;
const auto kLogPowerScale = static_cast<float>(std::log(kPowerScale));

bool is_predicted(const FrontEndPlan& plan) { return plan.kind == FeatureKind::plp || plan.kind == FeatureKind::lpcc; }

BandLayout layout_of(const FrontEndPlan& plan) {
  constexpr double kUnwarped = 1e12;
  return {plan.bands, plan.low_hz, plan.top_hz(), plan.kind == FeatureKind::lfcc ? kUnwarped : plan.warp_hz};
}

Framer framer_of(const FrontEndPlan& plan) {
  plan.check();
  const size_t length = plan.frame_samples();
  SpectrumPlan spectrum{.window = plan.window == Window::povey ? povey_window(length) : hamming_window(length),
                        .fft_size = std::bit_ceil(length),
                        .remove_dc = true,
                        .preemphasis = static_cast<float>(plan.preemphasis),
                        .compression = plan.kind == FeatureKind::lpcc ? Compression::none : Compression::log,
                        .log_floor = static_cast<float>(std::numeric_limits<float>::epsilon() / kPowerScale),
                        .log_offset = static_cast<float>(plan.log_offset),
                        .with_energy = true};
  spectrum.bands = plan.kind == FeatureKind::lpcc ? single_bins(spectrum.fft_size / 2 + 1)
                                                  : warped_bands(layout_of(plan), spectrum.fft_size, plan.rate);
  if (std::ranges::any_of(spectrum.bands, [](const Band& band) { return band.weights.empty(); })) {
    throw InputError("{} bands are too many for frames of {} ms: some would be empty", plan.bands, plan.frame_ms);
  }
  return {spectrum, plan.hop_samples()};
}

// For prediction, the inverse Fourier transform of a symmetric spectrum. PLP's repeats its first and last bands.
Matrix cosines_of(const FrontEndPlan& plan, size_t bands) {
  Matrix table(plan.cepstra + 1, bands);
  const size_t repeated = plan.kind == FeatureKind::plp ? 1 : 0;
  const size_t last = bands + 2 * repeated - 1;
  for (size_t k = 0; k < table.rows(); ++k) {
    const auto turns = pi * static_cast<double>(k);
    for (size_t b = 0; !is_predicted(plan) && b < bands; ++b) {
      const auto count = static_cast<double>(bands);
      table.row(k)[b] = static_cast<float>(std::sqrt((k == 0 ? 1 : 2) / count) *
                                           std::cos(turns * (static_cast<double>(b) + 0.5) / count));
    }
    for (size_t point = 0; is_predicted(plan) && point <= last; ++point) {
      const double weight = (point == 0 || point == last ? 0.5 : 1) / static_cast<double>(last);
      table.row(k)[std::clamp(point, repeated, last - repeated) - repeated] +=
          static_cast<float>(weight * std::cos(turns * static_cast<double>(point) / static_cast<double>(last)));
    }
  }
  // Hermansky's equal-loudness curve (1990), under the same cube root as the bands.
  for (size_t b = 0; plan.kind == FeatureKind::plp && b < bands; ++b) {
    const double square = std::pow(layout_of(plan).center_hz(b), 2);
    const double loudness = std::pow(square / (square + 1.6e5), 2) * (square + 1.44e6) / (square + 9.61e6);
    for (size_t k = 0; k < table.rows(); ++k) table.row(k)[b] *= static_cast<float>(std::cbrt(loudness));
  }
  return table;
}

// Kaldi's rule: a frame is speech if its log energy is above 5.5 plus half the mean.
Matrix louder_frames(const Matrix& frames, std::span<const float> log_energies) {
  const double least = 5.5 + moments(log_energies).mean / 2;
  std::vector<float> kept;
  kept.reserve(frames.values().size());
  for (size_t t = 0; t < frames.rows(); ++t) {
    if (log_energies[t] > least) kept.insert(kept.end(), frames.row(t).begin(), frames.row(t).end());
  }
  return {frames.columns(), std::move(kept)};
}

}  // namespace

FrontEnd::FrontEnd(const FrontEndPlan& plan)
    : plan_(plan), framer_(framer_of(plan)), cosines_(cosines_of(plan, framer_.plan().bands.size())) {
  constexpr double kLifter = 22;
  for (size_t k = 0; k <= plan.cepstra; ++k) {
    lifter_.push_back(
        plan.lifter ? static_cast<float>(1 + kLifter / 2 * std::sin(pi * static_cast<double>(k) / kLifter)) : 1);
  }
}

Matrix FrontEnd::pitch_columns(SoundView sound) const {
  if (!plan_.pitch) return {};
  const auto at_full_rate = [&](size_t samples) { return samples * kSampleRate / static_cast<size_t>(plan_.rate); };
  if (plan_.hop_samples() * kSampleRate % static_cast<size_t>(plan_.rate) != 0) {
    throw InputError("pitch needs a hop that is a whole number of samples at both {} and {} Hz", plan_.rate,
                     kSampleRate);
  }
  const Sound raised = plan_.rate == kSampleRate ? Sound() : resample(sound, plan_.rate, kSampleRate);
  const std::vector<PitchFrame> track =
      track_pitch(raised.empty() ? sound : raised, at_full_rate(plan_.frame_samples() / 2),
                  at_full_rate(plan_.hop_samples()), framer_.frames_in(sound.size()));
  // Where there is no voice, log F0 runs straight from one voiced frame to the next.
  constexpr float kUsualHz = 150;
  Matrix columns(track.size(), 2);
  float last = std::log(kUsualHz);
  for (size_t t = 0, gap = 0; t <= track.size(); ++t) {
    if (t < track.size()) columns.row(t)[1] = track[t].voicing;
    if (t < track.size() && track[t].hz == 0) continue;
    const float now = t < track.size() ? std::log(track[t].hz) : last;
    for (size_t u = gap; u < std::min(t + 1, track.size()); ++u) {
      columns.row(u)[0] =
          gap == 0 ? now : std::lerp(last, now, static_cast<float>(u + 1 - gap) / static_cast<float>(t + 1 - gap));
    }
    last = now;
    gap = t + 1;
  }
  return columns;
}

Matrix FrontEnd::predicted_cepstra(const Matrix& spectra) const {
  Matrix powers;
  if (plan_.kind == FeatureKind::plp) {
    powers = spectra;
    if (plan_.rasta) rasta_filter(powers);
    kernels::exponentiate(powers.values(), 1.0F / 3);
  }
  const Operand bands = Operand(plan_.kind == FeatureKind::plp ? powers : spectra).column_range(0, cosines_.columns());
  Matrix autocorrelations(cosines_.rows(), spectra.rows());
  multiply(cosines_, bands.transposed(), autocorrelations.values().data(), spectra.rows());
  return transpose(all_pole_cepstra(autocorrelations));
}

Matrix FrontEnd::statics(const Matrix& spectra) const {
  const size_t bands = cosines_.columns();
  Matrix all = spectra;
  if (is_predicted(plan_)) {
    all = predicted_cepstra(spectra);
  } else if (plan_.kind != FeatureKind::fbank) {
    all = Matrix(spectra.rows(), cosines_.rows());
    multiply(Operand(spectra).column_range(0, bands), Operand(cosines_).transposed(), all.values().data(),
             all.columns());
  }
  const bool cepstral = plan_.kind != FeatureKind::fbank;
  Matrix kept(spectra.rows(), plan_.statics());
  for (size_t t = 0; t < kept.rows(); ++t) {
    if (cepstral) scale(all.row(t), lifter_);
    if (cepstral && plan_.zeroth == Zeroth::energy) all.row(t)[0] = spectra.row(t)[bands];
    std::ranges::copy(cepstral ? all.row(t).last(kept.columns()) : all.row(t).first(bands), kept.row(t).begin());
  }
  if (plan_.rasta && plan_.kind != FeatureKind::plp) rasta_filter(kept);
  return kept;
}

Matrix FrontEnd::operator()(SoundView sound, const Matrix& pitch) const {
  Matrix spectra = framer_(sound);
  if (spectra.rows() == 0) return {0, plan_.dimensions()};
  const bool linear = plan_.kind == FeatureKind::lpcc;
  if (linear) scale(spectra.values(), kPowerScale);
  for (float& value : linear ? std::span<float>() : spectra.values()) value += kLogPowerScale;
  std::vector<float> log_energies(spectra.rows());
  for (size_t t = 0; t < spectra.rows(); ++t) {
    float& energy = spectra.row(t).back();
    log_energies[t] = energy = linear ? std::log(std::max(energy, std::numeric_limits<float>::epsilon())) : energy;
  }

  Matrix frames = statics(spectra);
  if (plan_.deltas > 0) frames = with_deltas(frames, plan_.deltas);
  const size_t spectral = frames.columns();
  if (plan_.pitch) frames = side_by_side(frames, pitch);
  if (plan_.energy_vad) frames = louder_frames(frames, log_energies);
  if (plan_.normalize != Normalization::none) {
    normalize_frames(frames, spectral, static_cast<size_t>(std::lround(plan_.sliding_seconds * 1000 / plan_.hop_ms)),
                     plan_.normalize == Normalization::variance, plan_.mean_share);
  }
  return frames;
}

}  // namespace earmark
