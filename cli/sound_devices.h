#pragma once

#include <string>
#include <string_view>

// The default microphone and loudspeaker, with 16-bit mono samples. Both throw FileError where there is none.
namespace earmark::cli {

class SoundDevice {
 public:
  enum class Kind : bool { microphone, loudspeaker };

  // A microphone has a rate of its own, and a loudspeaker takes Earmark's.
  explicit SoundDevice(Kind kind);
  ~SoundDevice();
  SoundDevice(const SoundDevice&) = delete;
  SoundDevice& operator=(const SoundDevice&) = delete;

  int rate() const { return rate_; }

  // A tenth of a second.
  std::string record();
  void play(std::string_view samples);

 private:
  void* stream_ = nullptr;
  int rate_ = 0;
};

}  // namespace earmark::cli
