#include <algorithm>
#include <cmath>
#include <numbers>

#include "features/voice_measures.h"
#include "math/polynomial_roots.h"
#include "support.h"

namespace earmark {
namespace {

struct Vowel {
  double hz;
  std::array<double, 5> formants;
  double jitter = 0;  // the deviation of each period, and of each pulse's height, as a share
  double shimmer = 0;
};

// Pulses through a resonator for each formant, falling by 6 dB an octave.
Sound synthesize(const Vowel& vowel) {
  constexpr double kBandwidth = 90;
  constexpr int kPulseReach = 8;
  Random random(1);
  Sound sound(samples_in(2));
  for (double at = 20; at + 20 < static_cast<double>(sound.size());
       at += kSampleRate / vowel.hz * (1 + vowel.jitter * random.normal())) {
    const double height = 1 + vowel.shimmer * random.normal();
    for (int n = static_cast<int>(at) - kPulseReach + 1; n <= static_cast<int>(at) + kPulseReach; ++n) {
      const double x = std::numbers::pi * (n - at) + 1e-9;
      sound[n] += static_cast<float>(height * std::sin(x) / x * (1 + std::cos(x / kPulseReach)));
    }
  }
  for (size_t n = 1; n < sound.size(); ++n) sound[n] += 0.95F * sound[n - 1];
  const double radius = std::exp(-std::numbers::pi * kBandwidth / kSampleRate);
  // Those above the fifth keep the spectrum as high as a throat does.
  std::vector<double> resonances(vowel.formants.begin(), vowel.formants.end());
  while (resonances.back() + vowel.formants[4] / 4.5 < 7900)
    resonances.push_back(resonances.back() + vowel.formants[4] / 4.5);
  for (const double hz : resonances) {
    const double feedback = 2 * radius * std::cos(2 * std::numbers::pi * hz / kSampleRate);
    for (size_t n = 2; n < sound.size(); ++n)
      sound[n] += static_cast<float>(feedback * sound[n - 1] - radius * radius * sound[n - 2]);
  }
  scale(sound, amplitude_of_db(-20 - level_db(sound)));
  return sound;
}

float measure(const Sound& sound, const std::string& name) {
  const auto& names = VoiceMeasures::names();
  return VoiceMeasures::of({sound, VoiceTracks::everything}).values.at(std::ranges::find(names, name) - names.begin());
}

TEST(UpperRoots, AreThoseThatThePolynomialWasMadeOf) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::complex<double>> planted;
    std::vector<double> polynomial = {1, -random.uniform(-0.9, 0.9)};
    for (int n = 0; n < 4; ++n) {
      const auto root =
          planted.emplace_back(std::polar(random.uniform(0.5, 0.999), 0.1 + 0.75 * n + random.uniform(0, 0.7)));
      polynomial.resize(polynomial.size() + 2);
      for (size_t i = polynomial.size() - 1; i > 0; --i)
        polynomial[i] += -2 * root.real() * polynomial[i - 1] + (i > 1 ? std::norm(root) * polynomial[i - 2] : 0);
    }
    std::vector<std::complex<double>> found;
    upper_roots(polynomial, found);
    std::ranges::sort(found, {}, [](auto root) { return std::arg(root); });
    ASSERT_EQ(found.size(), planted.size());
    for (size_t n = 0; n < found.size(); ++n) EXPECT_LT(std::abs(found[n] - planted[n]), 1e-5);
  }
}

TEST(VoiceMeasures, FindThePitchAndFormantsOfAManAndOfAChild) {
  for (const Vowel& vowel : {Vowel{110, {530, 1500, 2500, 3500, 4500}}, Vowel{260, {780, 2100, 3300, 4600, 5900}}}) {
    const Sound sound = synthesize(vowel);
    EXPECT_NEAR(measure(sound, "f0_median"), vowel.hz, 0.01 * vowel.hz);
    EXPECT_NEAR(measure(sound, "energy_median"), -20, 3);
    for (size_t n = 0; n < 4; ++n)
      EXPECT_NEAR(measure(sound, fmt::format("f{}_median", n + 1)), vowel.formants[n], 0.05 * vowel.formants[n]);
  }
}

TEST(VoiceMeasures, FindPlantedJitterAndShimmer) {
  // The mean difference of two normal values, in their deviations.
  constexpr double kDifference = 1.128;
  const Vowel steady{110, {530, 1500, 2500, 3500, 4500}};
  EXPECT_LT(measure(synthesize(steady), "jitter"), 0.001);
  EXPECT_LT(measure(synthesize(steady), "shimmer"), 0.005);
  EXPECT_NEAR(measure(synthesize({steady.hz, steady.formants, 0.01}), "jitter"), 0.01 * kDifference, 0.003);
  EXPECT_NEAR(measure(synthesize({steady.hz, steady.formants, 0, 0.06}), "shimmer"), 0.06 * kDifference, 0.015);
}

TEST(VoiceMeasures, GiveTheSlopeOfASpectrumAndNothingForSilence) {
  std::vector<float> falling(kSpectrumBins);
  for (size_t bin = 1; bin < falling.size(); ++bin) falling[bin] = 1 / static_cast<float>(bin * bin);
  EXPECT_NEAR(spectral_slope(falling), -6, 0.3);
  for (const size_t samples : {0, 100, 16000})
    EXPECT_TRUE(VoiceMeasures::of({Sound(samples), VoiceTracks::everything}).values.empty());
}

}  // namespace
}  // namespace earmark
