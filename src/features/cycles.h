#pragma once

#include <span>
#include <vector>

#include "features/pitch.h"

namespace earmark {

// How much one glottal cycle differs from the next, as a share: in length, and in height.
struct Perturbation {
  float jitter = 0;
  float shimmer = 0;
  float cycles = 0;  // that they are the mean of
};

// For each frame of `pitch`, which are `hop` apart from the first sample. Each cycle is found by matching the last.
std::vector<Perturbation> track_perturbation(SoundView sound, std::span<const PitchFrame> pitch, size_t hop);

}  // namespace earmark
