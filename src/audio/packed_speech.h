#pragma once

#include <string>

#include "audio/sound.h"

namespace earmark {

// Speech as 16-bit samples at its own scale, so that a quiet recording loses nothing.
struct PackedSpeech {
  double step = 0;
  std::string samples;

  static PackedSpeech from(SoundView speech);
  Sound unpack() const;
};

}  // namespace earmark
