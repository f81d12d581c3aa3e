#include "audio/denoise.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "audio/fourier.h"
#include "math/matrix.h"
#include "math/statistics.h"

namespace earmark {
namespace {

constexpr size_t kFrame = 512;
constexpr size_t kHop = kFrame / 2;

using Spectra = std::vector<Fourier::Signal>;

std::vector<float> noise_power(const Spectra& spectra, const std::vector<float>& energies, float loudest) {
  std::vector<float> power(kFrame);
  double count = 0;
  for (size_t t = 0; t < energies.size(); ++t) {
    if (energies[t] > loudest) continue;
    for (size_t bin = 0; bin < kFrame; ++bin) power[bin] += std::norm(spectra[t + 1][bin]);
    ++count;
  }
  scale(power, 1 / count);
  return power;
}

}  // namespace

Sound denoised(SoundView sound) {
  constexpr float kMemory = 0.96F;
  if (sound.size() < 4 * kFrame) return {sound.begin(), sound.end()};
  std::vector<float> energies;
  for (size_t at = 0; at + kFrame <= sound.size(); at += kHop) {
    energies.push_back(static_cast<float>(dot(sound.subspan(at, kFrame), sound.subspan(at, kFrame))));
  }
  const float quiet = quantile(energies, 0.1);
  // On clean speech it would only take away weak sounds. Below a quarter, what is left of the noise turns into tones.
  const double height_db = 10 * std::log10((moments(energies).mean + 1e-20) / (quiet + 1e-20));
  const auto least_gain = static_cast<float>(std::lerp(0.25, 1, ramp(height_db, 20, 30)));
  if (least_gain >= 1) return {sound.begin(), sound.end()};

  // Its square adds up to one at this hop.
  std::vector<float> window(kFrame);
  for (size_t i = 0; i < kFrame; ++i)
    window[i] = static_cast<float>(std::sin(std::numbers::pi * static_cast<double>(i) / kFrame));

  Fourier fourier(kFrame);
  Sound padded(sound.size() + 3 * kHop);
  std::ranges::copy(sound, padded.begin() + kHop);
  Spectra spectra;
  for (size_t at = 0; at + kFrame <= padded.size(); at += kHop) {
    Fourier::Signal& frame = spectra.emplace_back(kFrame);
    for (size_t i = 0; i < kFrame; ++i) frame[i] = padded[at + i] * window[i];
    fourier.forward(frame);
  }

  const std::vector<float> noise = noise_power(spectra, energies, quiet);
  std::vector<float> speech_ratio(kFrame, 1);
  std::ranges::fill(padded, 0);
  for (size_t t = 0; t < spectra.size(); ++t) {
    for (size_t bin = 0; bin < kFrame; ++bin) {
      const float ratio = std::min(1e12F, std::norm(spectra[t][bin]) / (noise[bin] + 1e-20F));
      const float expected = kMemory * speech_ratio[bin] + (1 - kMemory) * std::max(0.0F, ratio - 1);
      const float gain = std::max(least_gain, expected / (1 + expected));
      speech_ratio[bin] = gain * gain * ratio;
      spectra[t][bin] *= gain;
    }
    fourier.backward(spectra[t]);
    for (size_t i = 0; i < kFrame; ++i) padded[t * kHop + i] += spectra[t][i].real() * window[i];
  }
  return {padded.begin() + kHop, padded.begin() + static_cast<ptrdiff_t>(kHop + sound.size())};
}

}  // namespace earmark
