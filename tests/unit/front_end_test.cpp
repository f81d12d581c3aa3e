#include "features/front_end.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "audio/augment.h"
#include "audio/denoise.h"
#include "features/linear_prediction.h"
#include "features/pitch.h"
#include "features/trajectories.h"
#include "math/statistics.h"
#include "support.h"

namespace earmark {
namespace {

using testing::FloatNear;
using testing::Pointwise;

float median_pitch(SoundView sound) {
  std::vector<float> voiced;
  for (const PitchFrame& frame : track_pitch(sound, 0, 160, sound.size() / 160)) {
    if (frame.hz > 0) voiced.push_back(frame.hz);
  }
  return voiced.empty() ? 0 : quantile(voiced, 0.5);
}

double error_db(SoundView found, SoundView expected) {
  Sound gap(found.begin(), found.end());
  add_scaled(gap, expected, -1);
  return level_db(gap) - level_db(expected);
}

TEST(LinearPrediction, GivesTheCepstrumOfAKnownPole) {
  // Its cepstrum is a^n / n.
  const Matrix cepstra = all_pole_cepstra({1, {1, 0.5F, 0.25F, 0.125F}});
  EXPECT_THAT(cepstra.values(), Pointwise(FloatNear(1e-6F), std::array{std::log(0.75F), 0.5F, 0.125F, 0.125F / 3}));
}

TEST(FrontEnd, LpccFindsAPlantedPole) {
  Random random(1);
  Sound sound = random_values(32000, random, -0.1, 0.1);
  for (size_t i = 1; i < sound.size(); ++i) sound[i] += 0.8F * sound[i - 1];
  const FrontEnd lpcc(
      {.kind = FeatureKind::lpcc, .preemphasis = 0, .cepstra = 3, .zeroth = Zeroth::none, .lifter = false});
  EXPECT_THAT(column_means(lpcc(sound)), Pointwise(FloatNear(0.03F), std::array{0.8F, 0.32F, 0.171F}));
}

TEST(FrontEnd, LfccHasEvenBands) {
  const FrontEnd lfcc({.kind = FeatureKind::lfcc, .bands = 15, .low_hz = 0});
  for (size_t b = 0; b < 15; ++b)
    EXPECT_NEAR(static_cast<double>(lfcc.framer().plan().bands[b].first_bin), 16.0 * static_cast<double>(b) + 0.5, 0.5);
}

TEST(FrontEnd, StaysFiniteOnAnySoundAndSetting) {
  Random random(2);
  Sound tone(4000);
  for (size_t i = 0; i < tone.size(); ++i) tone[i] = std::sin(static_cast<float>(i) / 5);
  const std::array sounds = {Sound(), Sound(400), Sound(3000), Sound(3000, 0.5F), tone, random_values(700, random)};
  for (int round = 0; round < 200; ++round) {
    const auto coin = [&] { return random.below(2) == 0; };
    const FrontEndPlan plan{.kind = static_cast<FeatureKind>(random.below(5)),
                            .rate = coin() ? 8000 : 16000,
                            .zeroth = static_cast<Zeroth>(random.below(3)),
                            .rasta = coin(),
                            .deltas = random.below(3),
                            .pitch = coin(),
                            .energy_vad = coin(),
                            .normalize = static_cast<Normalization>(random.below(3)),
                            .sliding_seconds = coin() ? 0.2 : 0};
    const Matrix frames = FrontEnd(plan)(sounds[random.below(sounds.size())]);
    ASSERT_EQ(frames.columns(), plan.dimensions());
    ASSERT_TRUE(all_finite(frames.values())) << round;
  }
}

TEST(Rasta, IsThePublishedFilterOnFramesWithoutTheirMean) {
  Random random(3);
  Matrix frames(1, random_values(60, random, 4, 6));
  std::vector<float> padded(frames.values().begin(), frames.values().end());
  for (float& value : padded) value -= column_means(frames)[0];
  padded.insert(padded.begin(), 4, 0);
  padded.insert(padded.end(), 2, 0);
  std::vector<float> expected = {0};
  for (size_t t = 4; t < padded.size(); ++t) {
    expected.push_back(0.98F * expected.back() +
                       0.1F * (2 * padded[t] + padded[t - 1] - padded[t - 3] - 2 * padded[t - 4]));
  }
  rasta_filter(frames);
  EXPECT_THAT(frames.values(), Pointwise(FloatNear(1e-4F), std::span(expected).subspan(3)));
}

TEST(Pitch, IsFoundWithoutItsFundamentalAndNotInNoise) {
  for (const double hz : {70.0, 123.0, 217.0, 380.0, 540.0}) {
    Sound sound(8000);
    for (size_t i = 0; i < sound.size(); ++i) {
      for (int harmonic = 1 + static_cast<int>(hz < 300); harmonic < 9; ++harmonic) {
        sound[i] += static_cast<float>(std::sin(2 * std::numbers::pi * hz * harmonic * seconds_of(i)) / harmonic);
      }
    }
    EXPECT_NEAR(median_pitch(sound), hz, hz / 100);
  }
  Random random(4);
  EXPECT_LT(std::ranges::count_if(track_pitch(random_values(16000, random), 0, 160, 100),
                                  [](PitchFrame frame) { return frame.hz > 0; }),
            5);
}

TEST(Augmentation, SpeedMovesPitchAndLengthAlike) {
  const Sound speech = voice(2);
  const Sound faster = at_speed(speech, 1.1);
  EXPECT_NEAR(static_cast<double>(speech.size()) / static_cast<double>(faster.size()), 1.1, 0.001);
  EXPECT_NEAR(median_pitch(faster) / median_pitch(speech), 1.1, 0.02);
}

TEST(Augmentation, ReverberationDecaysAsAskedWhereverTheSoundFalls) {
  for (const size_t start : {0U, 8100U, 20'000U}) {
    Sound click(32000);
    click[start] = 1;
    const Sound heard = with_reverberation(click, 0.5, 6, 1);
    const SoundView tail = SoundView(heard).subspan(start + 1);
    EXPECT_NEAR(10 * std::log10(heard[start] * heard[start] / dot(tail, tail)), 6, 0.01);
    EXPECT_NEAR(level_db(tail.subspan(800, 800)) - level_db(tail.subspan(4800, 800)), 30, 1.5);
  }
}

TEST(Denoising, LowersNoiseAndLeavesCleanSpeech) {
  const Sound speech = voice(0);
  EXPECT_LT(error_db(denoised(with_noise(speech, 5, 1)), speech), -10);
  EXPECT_LT(error_db(denoised(speech), speech), -30);
  EXPECT_TRUE(all_finite(denoised(Sound(8000))));
}

}  // namespace
}  // namespace earmark
