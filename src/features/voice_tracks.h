#pragma once

#include <cstdint>
#include <vector>

#include "features/cycles.h"
#include "features/formants.h"
#include "features/spectra.h"

namespace earmark {

// Longer sound is measured in pieces, as its spectra take more room than it does.
constexpr size_t kMeasuredAtOnce = samples_in(300);

// What a phonetician measures, frame by frame. Formants and perturbation are empty unless they were asked for.
struct VoiceTracks {
  enum Wanted : uint8_t { with_formants = 1, with_cycles = 2, everything = 3 };

  VoiceTracks(SoundView sound, Wanted wanted);

  size_t frames() const { return pitch.size(); }
  float decibels(size_t frame) const;  // relative to full scale

  Matrix spectra;
  std::vector<PitchFrame> pitch;
  std::vector<Formants> formants;
  std::vector<Perturbation> perturbation;
};

std::vector<PitchFrame> measure_pitch(SoundView sound);

// In dB for each octave: a line through a power spectrum's half octaves from 125 to 4,000 Hz.
float spectral_slope(std::span<const float> spectrum);

float to_decibels(double power);

}  // namespace earmark
