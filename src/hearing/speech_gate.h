#pragma once

#include <cstddef>
#include <vector>

#include "audio/sound.h"
#include "neural/silero.h"

namespace earmark {

// Where speech goes on after something was cut out, in samples.
struct Splice {
  size_t in_speech = 0;
  size_t in_source = 0;
};

// Passes on the speech in a stream, with a little of the pause on either side.
class SpeechGate {
 public:
  SpeechGate();

  // Appends to `speech`. All blocks but the last are a whole number of Silero's chunks.
  void feed(SoundView block, Sound& speech, std::vector<Splice>* splices = nullptr);

  // Without the margins.
  double seconds_found() const { return seconds_of(chunks_found_ * Silero::kChunk); }

 private:
  void take(SoundView chunk, float probability, Sound& speech);

  Silero::State state_;
  double loudest_db_ = -200;
  // A run of likely speech is held back until it is sure, so that a note of music does not count.
  Sound held_;
  size_t run_ = 0;
  bool sure_ = false;
  bool cut_ = false;  // whether anything was dropped since the last speech
  size_t margin_left_ = 0;
  size_t chunks_found_ = 0;
  size_t last_block_ = 0;
  size_t samples_heard_ = 0;
  size_t samples_passed_ = 0;
  size_t samples_cut_ = 0;  // before the latest speech
};

}  // namespace earmark
