#pragma once

#include <cstdint>

#include "audio/sound.h"
#include "base/random.h"

// Worse copies of clean speech, for training, calibration and tests.
namespace earmark {

struct Line {
  double low_hz = 300;  // 0 for no high-pass filter
  double high_hz = 3400;
  int filter_order = 4;  // even
  int rate = 8000;
  bool mu_law = true;
};

// Butterworth filters, the line's sample rate and companding, and back to 16 kHz. The default is a telephone.
Sound through_line(SoundView sound, const Line& line = {});

enum class NoiseColor : uint8_t { white, rumble };

// The ratio is that of the whole clip's power, pauses included, to the noise's.
Sound with_noise(SoundView sound, double snr_db, uint64_t seed, NoiseColor color = NoiseColor::white);

// Of a color, and at a ratio in this range, that are drawn at random.
Sound with_any_noise(SoundView sound, double least_db, double most_db, Random& random);

// In a simulated room: the direct sound, and a tail of noise that falls by 60 dB in `decay_seconds`.
Sound with_reverberation(SoundView sound, double decay_seconds, double direct_to_tail_db, uint64_t seed);

// Played faster or slower, which moves the pitch and the formants alike.
Sound at_speed(SoundView sound, double factor);

}  // namespace earmark
