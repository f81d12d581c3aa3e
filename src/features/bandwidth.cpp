#include "features/bandwidth.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "audio/sound.h"
#include "math/statistics.h"

namespace earmark {
namespace {

constexpr double kNyquist = kSampleRate / 2.0;

std::span<const float> between(std::span<const float> spectrum, double low_hz, double high_hz) {
  const auto bin = [&](double hz) {
    return static_cast<size_t>(std::lround(std::min(hz, kNyquist) / kNyquist * static_cast<double>(spectrum.size() - 1)));
  };
  return spectrum.subspan(bin(low_hz), bin(high_hz) - bin(low_hz) + 1);
}

double mean_between(std::span<const float> spectrum, double low_hz, double high_hz) {
  return moments(between(spectrum, low_hz, high_hz)).mean;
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

}  // namespace

double measure_bandwidth(std::span<const float> spectrum) {
  std::vector<float> decibels;
  for (const float power : spectrum) decibels.push_back(10 * std::log10(power + 1e-20F));
  if (is_mirrored(decibels)) return 4000;

  // Speech fades toward the top, but only a filter makes it fall off a cliff and stay down.
  constexpr double kStep = 200;
  constexpr double kCliffWidth = 1000;
  constexpr double kCliffDb = 20;
  constexpr double kEdgeDb = 15;
  std::vector<double> levels;
  for (int step = 0; step * kStep < kNyquist; ++step) {
    levels.push_back(mean_between(decibels, step * kStep, (step + 1) * kStep));
  }
  for (size_t step = 14; static_cast<double>(step) * kStep + kCliffWidth <= 7000; ++step) {
    const double hz = static_cast<double>(step) * kStep;
    const double before = mean_between(decibels, hz - kCliffWidth, hz);
    size_t edge = step + static_cast<size_t>(kCliffWidth / kStep);
    if (before - std::ranges::max(std::span(levels).subspan(edge)) < kCliffDb) continue;
    while (edge > step && levels[edge - 1] < before - kEdgeDb) --edge;
    return static_cast<double>(edge) * kStep;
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
