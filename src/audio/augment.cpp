#include "audio/augment.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "audio/fourier.h"
#include "audio/resampler.h"
#include "math/matrix.h"

namespace earmark {
namespace {

enum class Pass : bool { low, high };

struct Biquad {
  double b0;
  double b1;
  double a1;
  double a2;
  double first = 0;
  double second = 0;

  float operator()(double input) {
    const double output = b0 * input + first;
    first = b1 * input - a1 * output + second;
    second = b0 * input - a2 * output;
    return static_cast<float>(output);
  }
};

void add_butterworth(std::vector<Biquad>& sections, Pass pass, double hz, int order) {
  const double angle = 2 * std::numbers::pi * hz / kSampleRate;
  const double sign = pass == Pass::low ? 1 : -1;
  for (int section = 0; section < order / 2; ++section) {
    const double damping = std::sin(angle) * std::cos(std::numbers::pi * (2 * section + 1) / (2 * order));
    const double b0 = (1 - sign * std::cos(angle)) / 2 / (1 + damping);
    sections.push_back({b0, 2 * sign * b0, -2 * std::cos(angle) / (1 + damping), (1 - damping) / (1 + damping)});
  }
}

// Several sections to a pass, since each alone would wait on its own last output.
void filter(Sound& sound, std::span<Biquad> sections) {
  constexpr size_t kAtOnce = 4;
  for (size_t first = 0; first < sections.size(); first += kAtOnce) {
    const std::span<Biquad> some = sections.subspan(first, std::min(kAtOnce, sections.size() - first));
    for (float& sample : sound) {
      for (Biquad& section : some) sample = section(sample);
    }
  }
}

// The sum of four uniform values. No ear or spectrum tells it from a normal one, which takes ten times as long.
double nearly_normal(uint64_t bits) {
  return static_cast<int>((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48)) / 65535.0 - 2;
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
  std::vector<Biquad> sections;
  if (line.low_hz > 0) add_butterworth(sections, Pass::high, line.low_hz, line.filter_order);
  add_butterworth(sections, Pass::low, line.high_hz, line.filter_order);
  filter(filtered, sections);
  std::vector<float> sent = resample(filtered, kSampleRate, line.rate);
  if (line.mu_law) std::ranges::transform(sent, sent.begin(), mu_law);
  return resample(sent, line.rate, kSampleRate);
}

Sound with_noise(SoundView sound, double snr_db, uint64_t seed, NoiseColor color) {
  std::mt19937_64 engine(seed);
  Sound noisy(sound.size());
  // One pole near 130 Hz: rooms, fans and traffic fall off at about that slope.
  const double memory = color == NoiseColor::rumble ? 0.95 : 0;
  double state = 0;
  for (float& sample : noisy) sample = static_cast<float>(state = memory * state + nearly_normal(engine()));
  scale(noisy, amplitude_of_db(level_db(sound) - snr_db - level_db(noisy)));
  add_scaled(noisy, sound, 1);
  return noisy;
}

Sound with_any_noise(SoundView sound, double least_db, double most_db, Random& random) {
  const NoiseColor color = random.below(3) == 0 ? NoiseColor::rumble : NoiseColor::white;
  const double snr_db = random.uniform(least_db, most_db);
  return with_noise(sound, snr_db, random.below(1U << 30), color);
}

Sound with_reverberation(SoundView sound, double decay_seconds, double direct_to_tail_db, uint64_t seed) {
  constexpr size_t kFirstEcho = samples_in(0.003);
  Random random(seed);
  Sound response(kFirstEcho + samples_in(decay_seconds));
  for (size_t i = kFirstEcho; i < response.size(); ++i) {
    response[i] = static_cast<float>(random.uniform(-1, 1) * amplitude_of_db(-60 * seconds_of(i) / decay_seconds));
  }
  normalize(response);
  response[0] = static_cast<float>(amplitude_of_db(direct_to_tail_db));
  normalize(response);

  const size_t size = std::bit_ceil(2 * response.size());
  const size_t block = size - response.size();
  Fourier fourier(size);
  const auto spectrum_of = [&](SoundView part) {
    Fourier::Signal signal(part.begin(), part.end());
    signal.resize(size);
    fourier.forward(signal);
    return signal;
  };
  const Fourier::Signal room = spectrum_of(response);
  Sound heard(sound.size());
  for (size_t at = 0; at < sound.size(); at += block) {
    Fourier::Signal part = spectrum_of(sound.subspan(at, std::min(block, sound.size() - at)));
    for (size_t bin = 0; bin < size; ++bin) part[bin] *= room[bin];
    fourier.backward(part);
    for (size_t i = 0; i < std::min(size, sound.size() - at); ++i) heard[at + i] += part[i].real();
  }
  return heard;
}

Sound at_speed(SoundView sound, double factor) {
  return resample(sound, static_cast<int>(std::lround(kSampleRate * factor)), kSampleRate);
}

}  // namespace earmark
