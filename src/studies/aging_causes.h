#pragma once

#include <span>
#include <vector>

#include "audio/sound.h"
#include "audit/aging.h"

// How much of the decay the change in pitch and energy explains: that change is taken out of the recordings, and they
// are scored again. A regression on the measured differences finds a tenth of a planted effect, since the pitch of one
// clip says far more about its sentence than about its year.
namespace earmark {

// The medians of voiced frames; NaN without a voice.
struct PitchAndEnergy {
  double semitones = NAN;
  double decibels = NAN;

  static PitchAndEnergy of(SoundView sound);
};

// For one speaker's recordings, how far the smooth course of each measure over `times` lies from its mean.
std::vector<PitchAndEnergy> drift_of(std::span<const double> times, std::span<const PitchAndEnergy> measured);

Sound without_drift(SoundView sound, const PitchAndEnergy& drift);

// Shares of the margin that a year takes.
struct AgingCauses {
  Measured pitch;
  Measured energy;  // beyond pitch
  Measured both;
};

AgingCauses explain_decay(const Aging& as_recorded, const Aging& at_one_pitch, const Aging& at_one_pitch_and_energy,
                          const Resampling& resampling);

}  // namespace earmark
