#pragma once

#include <cstdint>
#include <vector>

#include "audio/sound.h"
#include "base/handle.h"
#include "data/sound_array.h"

extern "C" {
#include <libswresample/swresample.h>
}

namespace earmark {

// A stream of any sample format and rate, to one vector of floats per channel.
class Resampler {
 public:
  struct Format {
    AVSampleFormat samples;
    int rate;
    int channels;

    static Format of(const SoundArray& array);
    bool operator==(const Format&) const = default;
  };

  Resampler(Format from, int to_rate, int to_channels);

  const Format& from() const { return from_; }

  // Appends to `channels`. Null `planes` flush what the filter still holds.
  void convert(const uint8_t* const* planes, int count, std::vector<Sound>& channels);

 private:
  Format from_;
  Handle<SwrContext, swr_free> context_;
};

// As `convert` takes them, from this frame on.
std::vector<const uint8_t*> planes_of(const SoundArray& array, size_t frame);

std::vector<float> resample(std::span<const float> samples, int from_rate, int to_rate);

}  // namespace earmark
