#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "audio/packed_speech.h"
#include "data/sound_array.h"

namespace earmark {

class Resampler;

// Mono samples, in pieces that may end anywhere, to sound at Earmark's rate.
class PcmStream {
 public:
  // Throws InputError for a rate that speech cannot have.
  explicit PcmStream(int rate, SoundArray::Type type = SoundArray::Type::int16);

  Sound convert(std::string_view bytes);

 private:
  std::shared_ptr<Resampler> resampler_;
  std::string odd_bytes_;
};

// As loud as 16 bits allow.
std::string wav_of(const PackedSpeech& speech);

}  // namespace earmark
