#pragma once

#include <array>
#include <span>
#include <vector>

#include "features/pitch.h"
#include "math/matrix.h"

namespace earmark {

// The poles of a frame's all-pole model, in Hz from the lowest. Zero for one that was not found.
using Formants = std::array<float, 5>;

// `spectra` are power spectra from 0 to 8 kHz, a row for each frame of `pitch`.
//
// Five formants lie below some ceiling, which is the higher the shorter the throat. Pitch hints at it, and the ceiling
// near that hint which gives the sharpest resonances is taken.
std::vector<Formants> track_formants(const Matrix& spectra, std::span<const PitchFrame> pitch);

}  // namespace earmark
