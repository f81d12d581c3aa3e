#include "audio/augment.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "audio/resampler.h"
#include "base/random.h"
#include "math/matrix.h"

namespace earmark {
namespace {

enum class Pass : bool { low, high };

void butterworth(Sound& sound, Pass pass, double hz, int order) {
  const double angle = 2 * std::numbers::pi * hz / kSampleRate;
  const double sign = pass == Pass::low ? 1 : -1;
  for (int section = 0; section < order / 2; ++section) {
    const double damping = std::sin(angle) * std::cos(std::numbers::pi * (2 * section + 1) / (2 * order));
    const double b0 = (1 - sign * std::cos(angle)) / 2 / (1 + damping);
    const double a1 = -2 * std::cos(angle) / (1 + damping);
    const double a2 = (1 - damping) / (1 + damping);
    double first = 0;
    double second = 0;
    for (float& sample : sound) {
      const double input = sample;
      const double output = b0 * input + first;
      first = 2 * sign * b0 * input - a1 * output + second;
      second = b0 * input - a2 * output;
      sample = static_cast<float>(output);
    }
  }
}

// G.711: 14 bits, then eight segments of 16 steps.
float mu_law(float sample) {
  constexpr float kFullScale = 8192;
  constexpr float kBias = 33;
  const float biased = std::min(std::abs(sample) * kFullScale + kBias, kFullScale - 1);
  const float step = std::ldexp(1.0F, std::ilogb(biased) - 4);
  return std::copysign((std::floor(biased / step) + 0.5F) * step - kBias, sample) / kFullScale;
}

}  // namespace

Sound through_line(SoundView sound, const Line& line) {
  Sound filtered(sound.begin(), sound.end());
  if (line.low_hz > 0) butterworth(filtered, Pass::high, line.low_hz, line.filter_order);
  butterworth(filtered, Pass::low, line.high_hz, line.filter_order);
  std::vector<float> sent = resample(filtered, kSampleRate, line.rate);
  if (line.mu_law) std::ranges::transform(sent, sent.begin(), mu_law);
  return resample(sent, line.rate, kSampleRate);
}

Sound with_noise(SoundView sound, double snr_db, uint64_t seed, NoiseColor color) {
  Random random(seed);
  Sound noisy(sound.size());
  // One pole near 130 Hz: rooms, fans and traffic fall off at about that slope.
  const double memory = color == NoiseColor::rumble ? 0.95 : 0;
  double state = 0;
  for (float& sample : noisy) sample = static_cast<float>(state = memory * state + random.normal());
  scale(noisy, amplitude_of_db(level_db(sound) - snr_db - level_db(noisy)));
  add_scaled(noisy, sound, 1);
  return noisy;
}

}  // namespace earmark
