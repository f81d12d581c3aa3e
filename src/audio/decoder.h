#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "audio/sound.h"
#include "data/sample.h"

namespace earmark {

class SoundStream;

// Reads any ordinary audio or video file, a pipe or an array, block by block.
class Decoder {
 public:
  static constexpr int kLowestRate = 4000;
  static constexpr int kHighestRate = 768000;
  static constexpr int kMostChannels = 32;

  // About eight seconds. Blocks do not depend on how the file was packetized, so neither does any result.
  static constexpr size_t kBlock = size_t{1} << 17;

  // With a shorter `block`, it waits for no more of a pipe than that takes.
  explicit Decoder(const Path& path, Span span = {}, int rate = kSampleRate, size_t block = kBlock);

  // Of its file or its array.
  Decoder(const Sample& sample, Span span, int rate = kSampleRate);
  ~Decoder();
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  const std::string& name() const;
  size_t channels() const;

  // What the header says, which may be wrong; 0 if it does not.
  double stated_seconds() const;

  // A block of each channel, or less at the end. False when none are left.
  bool read(std::vector<Sound>& block);

 private:
  std::unique_ptr<SoundStream> stream_;
};

// All of a file's first channel. For what is known to be short.
Sound read_sound(const Path& path);

}  // namespace earmark
