#pragma once

#include <cstddef>
#include <vector>

#include "audio/sound.h"
#include "data/conditions.h"

namespace earmark {

struct Survey {
  Conditions conditions;

  // Pitch, and how the spectrum's shape varies: both tell of the vocal tract's size, and little of the microphone.
  std::vector<float> voice_shape;
};

constexpr size_t kVoiceShapeSize = 113;

// Measures at least 0.1 s of speech.
Survey survey(SoundView speech);

}  // namespace earmark
