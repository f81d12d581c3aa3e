#include "features/bandwidth.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "audio/sound.h"
#include "math/statistics.h"

namespace earmark {
namespace {

// Above this, every resampler and codec fades the sound.
constexpr double kTopHz = 7400;

std::span<const float> between(std::span<const float> spectrum, double low_hz, double high_hz) {
  const auto bin = [&](double hz) {
    return static_cast<size_t>(
        std::lround(std::min(hz, kNyquist) / kNyquist * static_cast<double>(spectrum.size() - 1)));
  };
  return spectrum.subspan(bin(low_hz), bin(high_hz) - bin(low_hz) + 1);
}

double mean_between(std::span<const float> spectrum, double low_hz, double high_hz) {
  const auto bins = between(spectrum, low_hz, high_hz);
  return std::reduce(bins.begin(), bins.end(), 0.0) / static_cast<double>(bins.size());
}

// Crude upsampling from 8 kHz fills the upper half with a mirror image of the lower, ripple for ripple.
bool is_mirrored(std::span<const float> decibels) {
  const auto ripples = [&](double low_hz, double high_hz) {
    const auto part = between(decibels, low_hz, high_hz);
    std::vector<float> ripple;
    for (size_t i = 3; i + 3 < part.size(); ++i) ripple.push_back(2 * part[i] - part[i - 3] - part[i + 3]);
    return ripple;
  };
  std::vector<float> upper = ripples(4500, 7000);
  std::ranges::reverse(upper);
  return correlation(ripples(1000, 3500), upper) > 0.8;
}

// Whether there is only steady noise from `low_hz` up, with no rise and fall of speech.
bool is_steady(const Matrix& spectra, double low_hz) {
  std::vector<float> powers(spectra.rows());
  for (size_t frame = 0; frame < powers.size(); ++frame) {
    powers[frame] = static_cast<float>(mean_between(spectra.row(frame), low_hz, kTopHz));
  }
  return moments(powers).mean < 2 * quantile(powers, 0.25);
}

}  // namespace

double measure_bandwidth(const Matrix& spectra, std::span<const float> spectrum) {
  std::vector<float> decibels;
  for (const float power : spectrum) decibels.push_back(10 * std::log10(power + 1e-20F));
  if (is_mirrored(decibels)) return 4000;

  // Speech fades toward the top, but only a filter makes it fall off a cliff and stay down. A noise floor can hide
  // the foot of the cliff.
  constexpr double kStepHz = 200;
  constexpr size_t kFirstStep = 14;
  constexpr size_t kCliffSteps = 5;
  constexpr double kCliffDb = 30;
  constexpr double kCliffIntoNoiseDb = 15;
  constexpr double kEdgeDb = 15;
  const auto hz = [](size_t step) { return static_cast<double>(step) * kStepHz; };
  std::vector<double> levels;
  for (size_t step = 0; hz(step) < kTopHz; ++step) levels.push_back(mean_between(decibels, hz(step), hz(step + 1)));
  for (size_t step = kFirstStep; step + kCliffSteps + 2 < levels.size(); ++step) {
    const double before = mean_between(decibels, hz(step - kCliffSteps), hz(step));
    size_t edge = step + kCliffSteps;
    const double drop = before - std::ranges::max(std::span(levels).subspan(edge));
    if (drop < kCliffIntoNoiseDb || (drop < kCliffDb && !is_steady(spectra, hz(edge)))) continue;
    while (edge > step && levels[edge - 1] < before - kEdgeDb) --edge;
    return hz(edge);
  }
  return kNyquist;
}

double measure_bass(std::span<const float> spectrum) {
  const auto total = [&](double low_hz, double high_hz) {
    return mean_between(spectrum, low_hz, high_hz) * (high_hz - low_hz) + 1e-20;
  };
  return 10 * std::log10(total(75, 250) / total(325, 1000));
}

}  // namespace earmark
