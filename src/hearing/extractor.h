#pragma once

#include <cmath>
#include <optional>

#include "audio/sound.h"
#include "hearing/embedder.h"
#include "hearing/evidence.h"
#include "hearing/speech_gate.h"

namespace earmark {

struct Listening {
  bool whole = false;  // use all the audio, with no speech detection
  bool denoise = false;
  bool measure = true;             // the conditions, which only a calibration and the networks need
  double keep_seconds = 0;         // of the speech itself, from its start
  double most_seconds = HUGE_VAL;  // of a recording's channels together; a longer one is an error
  std::optional<Cues> words{};     // what a text has to have; without it, none is read
};

struct Voice {
  int channel = 0;  // from 1; 0 when the recording has only this voice
  Evidence evidence;
  Sound speech;
  std::vector<Splice> splices{};  // of `speech`, and maybe beyond what was kept
};

// Turns one channel into evidence, block by block and in flat memory. A copy carries on from the same point.
//
// Embedders take means over all that they are given. Up to a minute of speech goes through in one piece; beyond
// that, pieces of half a minute are pooled.
class Extractor {
 public:
  Extractor(const Embedders& embedders, Listening listening);

  // All blocks but the last are a multiple of 512 samples.
  void feed(SoundView block);
  Voice finish();

 private:
  void embed_piece(size_t samples);

  Embedders embedders_;
  Listening listening_;
  std::optional<SpeechGate> gate_;
  Sound waiting_;
  Voice voice_;
};

// The same for sound that is already in memory.
Evidence extract(const Embedders& embedders, SoundView sound, Listening listening = {});

}  // namespace earmark
