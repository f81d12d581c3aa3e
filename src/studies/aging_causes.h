#pragma once

#include <array>
#include <string>
#include <unordered_map>

#include "audio/sound.h"
#include "audit/aging_trials.h"
#include "audit/speaker_sums.h"

// How much of the decay goes with the change in pitch and energy.
namespace earmark {

// A recording's median and range of pitch, in semitones, and then of energy, in dB. NaN without a voice.
using PitchAndEnergy = std::array<float, 4>;

PitchAndEnergy measure_pitch_and_energy(SoundView sound);

struct AgingCauses {
  size_t trials = 0;  // across sessions, with both sides measured
  // The share of the slope that goes once the two sides' differences in these are held equal.
  Measured pitch;
  Measured energy;
  Measured both;
};

// `measured` is by the recordings' ids.
AgingCauses explain_decay(const DatedTrials& trials, const std::unordered_map<std::string, PitchAndEnergy>& measured,
                          const Resampling& resampling);

}  // namespace earmark
