#pragma once

#include <span>
#include <string>
#include <vector>

#include "features/voice_tracks.h"

namespace earmark {

// Statistics of the voiced frames of a recording, or of a speaker. docs/measurements.md says what each is.
struct VoiceMeasures {
  static constexpr double kLeastVoicedSeconds = 0.05;

  static const std::vector<std::string>& names();

  static VoiceMeasures of(SoundView sound);

  // `tracks` has everything.
  static VoiceMeasures of(const VoiceTracks& tracks);

  // Takes in more speech. Each measure is averaged by voiced time.
  void merge(const VoiceMeasures& other);

  double voiced_seconds = 0;
  std::vector<float> values{};  // one for each name, NaN where it could not be measured; none without a voice
};

}  // namespace earmark
