#include "features/survey.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "features/bandwidth.h"
#include "features/filterbanks.h"
#include "math/statistics.h"

namespace earmark {
namespace {

// 40 ms resolves the harmonics of a low voice.
constexpr size_t kFrame = 640;
constexpr size_t kSurveyBins = kFrame / 2 + 1;
constexpr size_t kBands = 32;
constexpr size_t kCepstra = 12;
static_assert(kVoiceShapeSize == 3 + kBands + kCepstra * (kCepstra + 1) / 2);

// Pitch is sought from 64 to 500 Hz, in the harmonics from 75 to 2,000 Hz.
constexpr size_t kShortestPeriod = 32;
constexpr size_t kLongestPeriod = 250;
constexpr size_t kFirstPitchBin = 3;
constexpr size_t kPitchBins = 78;

template <typename Angle>
Matrix cosines(size_t rows, size_t columns, Angle half_turns) {
  Matrix table(rows, columns);
  for (size_t r = 0; r < rows; ++r) {
    for (size_t c = 0; c < columns; ++c) {
      table.row(r)[c] =
          static_cast<float>(std::cos(std::numbers::pi * half_turns(static_cast<double>(r), static_cast<double>(c))));
    }
  }
  return table;
}

struct Tables {
  Tables() : bands(kBands, kSurveyBins) {
    const std::vector<Band> filters = warped_bands({kBands, 100, 7000}, kFrame);
    for (size_t b = 0; b < kBands; ++b) {
      std::ranges::copy(filters[b].weights, &bands.row(b)[filters[b].first_bin]);
      band_hz.push_back(center_hz(filters[b], kFrame));
    }
  }

  Framer framer{{.window = periodic_hann_window(kFrame),
                 .fft_size = kFrame,
                 .remove_dc = true,
                 .bands = single_bins(kSurveyBins)},
                kFrame / 2};
  Matrix bands;
  std::vector<double> band_hz;
  Matrix cepstra = cosines(kCepstra, kBands, [](double k, double band) { return (k + 1) * (band + 0.5) / kBands; });
  Matrix periods = cosines(kLongestPeriod - kShortestPeriod, kPitchBins, [](double period, double bin) {
    return 2 * (period + kShortestPeriod) * (bin + kFirstPitchBin) / kFrame;
  });
};

const Tables& tables() {
  static const Tables shared;
  return shared;
}

// `energies` is [band][frame].
double measure_snr(const Matrix& energies, double bandwidth_hz) {
  std::vector<float> heights;
  for (size_t b = 0; b < kBands; ++b) {
    if (tables().band_hz[b] < 300 || tables().band_hz[b] > bandwidth_hz) continue;
    const auto band = energies.row(b);
    const double floor = quantile({band.begin(), band.end()}, 0.1);
    heights.push_back(
        static_cast<float>(std::min(60.0, 10 * std::log10((moments(band).mean + 1e-20) / (floor + 1e-20)))));
  }
  return moments(heights).mean;
}

std::vector<size_t> louder_frames(const Matrix& spectra) {
  std::vector<float> loudness;
  for (size_t frame = 0; frame < spectra.rows(); ++frame) {
    const auto bins = spectra.row(frame).subspan(kFirstPitchBin, kPitchBins);
    loudness.push_back(static_cast<float>(dot(bins, bins)));
  }
  const float least = quantile(loudness, 0.4);
  std::vector<size_t> frames;
  for (size_t frame = 0; frame < spectra.rows(); ++frame) {
    if (loudness[frame] >= least) frames.push_back(frame);
  }
  return frames;
}

// The log pitch of the more periodic half of the frames, by the autocorrelation of the magnitude spectrum.
std::vector<float> log_pitches(const Matrix& spectra, const std::vector<size_t>& frames) {
  Matrix magnitudes(frames.size(), kPitchBins);
  for (size_t i = 0; i < frames.size(); ++i) {
    std::ranges::transform(spectra.row(frames[i]).subspan(kFirstPitchBin, kPitchBins), magnitudes.row(i).begin(),
                           [](float power) { return std::sqrt(power); });
    normalize(magnitudes.row(i));
  }
  const Matrix fits = row_products(magnitudes, tables().periods);
  std::vector<float> strengths;
  std::vector<float> pitches;
  for (size_t i = 0; i < frames.size(); ++i) {
    const auto best = std::ranges::max_element(fits.row(i));
    strengths.push_back(*best);
    pitches.push_back(
        std::log(kSampleRate / static_cast<float>(kShortestPeriod + static_cast<size_t>(best - fits.row(i).begin()))));
  }
  const float least = quantile(strengths, 0.5);
  std::vector<float> voiced;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (strengths[i] >= least) voiced.push_back(pitches[i]);
  }
  return voiced;
}

// Each band's spread, then the cepstra's spreads and correlations. A fixed filter changes none of them.
void append_variation(const Matrix& energies, const std::vector<size_t>& frames, std::vector<float>& shape) {
  Matrix levels(frames.size(), kBands);
  std::vector<float> band(frames.size());
  for (size_t b = 0; b < kBands; ++b) {
    for (size_t i = 0; i < frames.size(); ++i) band[i] = std::log(energies.row(b)[frames[i]] + 1e-5F);
    const Moments spread = moments(band);
    for (size_t i = 0; i < frames.size(); ++i) levels.row(i)[b] = band[i] - static_cast<float>(spread.mean);
    shape.push_back(static_cast<float>(std::log(spread.deviation + 0.1)));
  }
  Matrix cepstra = row_products(tables().cepstra, levels);
  for (size_t k = 0; k < kCepstra; ++k) {
    shape.push_back(static_cast<float>(std::log(moments(cepstra.row(k)).deviation + 0.1)));
    normalize(cepstra.row(k));
    for (size_t j = 0; j < k; ++j) shape.push_back(static_cast<float>(dot(cepstra.row(k), cepstra.row(j))));
  }
}

}  // namespace

Survey survey(SoundView speech) {
  // At one level, so that no floor depends on the recording's.
  Matrix spectra = tables().framer(speech);
  scale(spectra.values(), std::pow(amplitude_of_db(-20 - level_db(speech)), 2));
  const std::vector<float> mean_spectrum = column_means(spectra);
  const Matrix energies = row_products(tables().bands, spectra);
  const std::vector<size_t> frames = louder_frames(spectra);
  const std::vector<float> pitches = log_pitches(spectra, frames);

  Survey result;
  for (const double fraction : {0.25, 0.5, 0.75}) result.voice_shape.push_back(quantile(pitches, fraction));
  append_variation(energies, frames, result.voice_shape);
  const double bandwidth = measure_bandwidth(spectra, mean_spectrum);
  result.conditions = {.seconds = static_cast<float>(seconds_of(speech.size())),
                       .bandwidth_hz = static_cast<float>(bandwidth),
                       .bass_db = static_cast<float>(measure_bass(mean_spectrum)),
                       .snr_db = static_cast<float>(measure_snr(energies, bandwidth)),
                       .pitch_hz = std::exp(result.voice_shape[1])};
  return result;
}

}  // namespace earmark
