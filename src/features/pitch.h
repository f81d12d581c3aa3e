#pragma once

#include <cstddef>
#include <vector>

#include "audio/sound.h"

namespace earmark {

struct PitchFrame {
  float hz = 0;       // 0 where there is no voice
  float voicing = 0;  // how periodic the frame is, from 0 to 1
};

// From 60 to 600 Hz, by Boersma's method (1993): the autocorrelation over that of the window, and the best path through
// its peaks. Frame t is centered on sample `first_center + t * hop`.
std::vector<PitchFrame> track_pitch(SoundView sound, size_t first_center, size_t hop, size_t frames,
                                    float voiced_above = 0.5F);

}  // namespace earmark
