#pragma once

#include <cstdint>

#include "audio/sound.h"

// Worse copies of clean speech, for calibration and tests.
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

}  // namespace earmark
