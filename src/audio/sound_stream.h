#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audio/resampler.h"
#include "data/sample.h"

namespace earmark {

// What is behind a Decoder: it resamples whatever its source gives, and cuts a span of that into blocks.
class SoundStream {
 public:
  struct Cut {
    Span span;
    int rate;
    size_t block;
  };

  virtual ~SoundStream() = default;

  const std::string& name() const { return name_; }
  size_t channels() const { return pending_.size(); }
  virtual double stated_seconds() const = 0;
  bool read(std::vector<Sound>& block);

 protected:
  SoundStream(std::string name, const Cut& cut);

  // Calls `take`, or at last `end`.
  virtual void fetch() = 0;

  void take(const Resampler::Format& format, const uint8_t* const* planes, int count);
  void end();
  bool ended() const { return ended_; }

  // For a source that never gives a sample.
  void assume_channels(int count);

  // A whole second that is safely before the span; 0 if it is not worth a jump.
  double place_to_jump_to() const;

  // The source has started so many samples in, at the stream's own rate.
  void note_jump(size_t position);
  int rate() const { return cut_.rate; }

 private:
  void change_format(const Resampler::Format& format);
  void drop(size_t count);

  std::string name_;
  Cut cut_;
  std::optional<Resampler> resampler_;
  std::vector<Sound> pending_;
  size_t to_skip_;
  size_t to_give_;
  bool ended_ = false;
};

std::unique_ptr<SoundStream> file_stream(const Path& path, const SoundStream::Cut& cut);
std::unique_ptr<SoundStream> array_stream(const SoundArray& array, const std::string& name,
                                          const SoundStream::Cut& cut);

}  // namespace earmark
