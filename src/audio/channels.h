#pragma once

#include <optional>
#include <span>
#include <vector>

#include "audio/sound.h"

namespace earmark {

// The mean of a block's channels, if all have much the same waveform and level. One wired backward is turned over.
std::optional<Sound> mix_if_same(std::span<const Sound> channels);

// How one channel's loudness rises and falls. Two microphones on one voice share it, though delay and echo make their
// waveforms differ; two people on a call do not.
class Envelope {
 public:
  void feed(SoundView block);
  bool follows(const Envelope& other) const;

 private:
  std::vector<float> amplitudes_;
};

}  // namespace earmark
