#include "features/voice_tracks.h"

#include <array>
#include <cmath>
#include <numeric>

namespace earmark {

VoiceTracks::VoiceTracks(SoundView sound, Wanted wanted) : spectra(power_spectra(sound)), pitch(measure_pitch(sound)) {
  if ((wanted & with_formants) != 0) formants = track_formants(spectra, pitch);
  if ((wanted & with_cycles) != 0) perturbation = track_perturbation(sound, pitch, kMeasureHop);
}

// A front end wants every trace of a voice, and a measurement only the frames that it can be sure of.
std::vector<PitchFrame> measure_pitch(SoundView sound) {
  constexpr float kVoicedAbove = 0.55F;
  return track_pitch(sound, 0, kMeasureHop, measured_frames(sound.size()), kVoicedAbove);
}

float to_decibels(double power) { return static_cast<float>(10 * std::log10(power + 1e-12)); }

float VoiceTracks::decibels(size_t frame) const {
  return to_decibels(std::reduce(spectra.row(frame).begin(), spectra.row(frame).end()));
}

float spectral_slope(std::span<const float> spectrum) {
  constexpr std::array<size_t, 11> kEdges = {4, 6, 8, 11, 16, 23, 32, 45, 64, 91, 128};
  float moment = 0;
  float spread = 0;
  for (size_t band = 0; band + 1 < kEdges.size(); ++band) {
    const auto bins = spectrum.subspan(kEdges[band], kEdges[band + 1] - kEdges[band]);
    const float octave = (static_cast<float>(band) - (kEdges.size() - 2) / 2.0F) / 2;
    moment += octave * to_decibels(std::reduce(bins.begin(), bins.end()) / static_cast<float>(bins.size()));
    spread += octave * octave;
  }
  return moment / spread;
}

}  // namespace earmark
