#include <algorithm>

#include "audio/augment.h"
#include "audio/channels.h"
#include "audio/decoder.h"
#include "features/survey.h"
#include "hearing/speech_gate.h"
#include "store/store.h"
#include "support.h"

namespace earmark {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Le;

Conditions conditions_of(const Sound& sound) { return survey(sound).conditions; }

TEST(Survey, MeasuresTheBandwidthOfALine) {
  for (size_t person = 0; person < 4; ++person) {
    const Sound sound = voice(person);
    EXPECT_GE(conditions_of(sound).bandwidth_hz, 6500);
    EXPECT_THAT(conditions_of(through_line(sound)).bandwidth_hz, AllOf(Ge(3000), Le(4200)));
    EXPECT_THAT(conditions_of(with_noise(through_line(sound), 45, 1)).bandwidth_hz, AllOf(Ge(3000), Le(4200)));
    EXPECT_THAT(conditions_of(through_line(sound, {0, 5400, 4, 11025, false})).bandwidth_hz, AllOf(Ge(4600), Le(6000)));
  }
}

TEST(Survey, SeesThroughSamplesThatWereOnlyRepeated) {
  Sound sound = through_line(voice(0));
  for (size_t i = 1; i < sound.size(); i += 2) sound[i] = sound[i - 1];
  EXPECT_LE(conditions_of(sound).bandwidth_hz, 4200);
}

TEST(Survey, FollowsBassNoiseAndPitchButNotLevel) {
  Sound sound = voice(2);
  const Conditions clean = conditions_of(sound);
  EXPECT_LT(conditions_of(through_line(sound, {.filter_order = 16})).bass_db,
            conditions_of(through_line(sound, {.filter_order = 2})).bass_db - 10);
  EXPECT_GT(clean.snr_db, 22);
  EXPECT_THAT(conditions_of(with_noise(sound, 10, 1)).snr_db, AllOf(Ge(5), Le(15)));
  EXPECT_GT(conditions_of(voice(3)).pitch_hz, clean.pitch_hz);
  scale(sound, 1e-3);
  for (const auto& [name, field] : kConditionFields)
    EXPECT_NEAR(conditions_of(sound).*field, clean.*field, 0.05) << name;
}

TEST(Augment, NoiseIsAtTheRatioAskedForAndFollowsItsSeed) {
  const Sound sound = voice(0);
  Sound noise = with_noise(sound, 10, 7, NoiseColor::rumble);
  EXPECT_EQ(noise, with_noise(sound, 10, 7, NoiseColor::rumble));
  EXPECT_NE(noise, with_noise(sound, 10, 8, NoiseColor::rumble));
  add_scaled(noise, sound, -1);
  EXPECT_NEAR(level_db(sound) - level_db(noise), 10, 0.01);
}

TEST(Channels, AreMixedOnlyWhenTheyAgree) {
  Sound one = voice(0);
  Sound other = voice(1);
  other.resize(one.size());
  Sound inverted = one;
  scale(inverted, -0.9);
  EXPECT_GT(cosine(mix_if_same(std::array{one, inverted}).value_or(other), one), 0.9999);
  EXPECT_FALSE(mix_if_same(std::array{one, other}));
  EXPECT_FALSE(mix_if_same(std::array{one, Sound(one.size())}));
}

Sound speech_in(const Sound& sound, size_t block) {
  SpeechGate gate;
  Sound speech;
  for (size_t at = 0; at < sound.size(); at += block)
    gate.feed(SoundView(sound).subspan(at, std::min(block, sound.size() - at)), speech);
  EXPECT_LE(gate.seconds_found(), seconds_of(speech.size()) + 0.033);
  return speech;
}

TEST(SpeechGate, CutsPausesAtAnyLevel) {
  const Sound sound = voice(0);
  Sound padded(samples_in(20));
  padded.insert(padded.begin() + static_cast<ptrdiff_t>(samples_in(10)), sound.begin(), sound.end());
  for (const double gain : {1.0, 1e-2, 3e4}) {
    Sound scaled = padded;
    scale(scaled, gain);
    const double share =
        static_cast<double>(speech_in(scaled, Decoder::kBlock).size()) / static_cast<double>(sound.size());
    EXPECT_THAT(share, AllOf(Ge(0.85), Le(1.05))) << gain;
  }
}

TEST(PackedSpeech, KeepsSixteenBitAudioExactlyAndQuietAudioWell) {
  Sound sound = voice(0);
  EXPECT_EQ(PackedSpeech::from(sound).unpack(), sound);
  scale(sound, 1e-4);
  EXPECT_GT(cosine(PackedSpeech::from(sound).unpack(), sound), 0.99999);
}

}  // namespace
}  // namespace earmark
