#pragma once

#include <cstddef>

#include "audio/sound.h"
#include "math/matrix.h"

namespace earmark {

// The frames of every measurement of a voice: frame t is centered on t times this.
constexpr size_t kMeasureHop = samples_in(0.01);

constexpr size_t kSpectrumBins = 257;
constexpr double kBinHz = kSampleRate / 2.0 / (kSpectrumBins - 1);

constexpr size_t measured_frames(size_t samples) { return (samples + kMeasureHop - 1) / kMeasureHop; }

// Of 32 ms under a Hann window, scaled so that a row sums to the frame's mean square.
Matrix power_spectra(SoundView sound);

}  // namespace earmark
