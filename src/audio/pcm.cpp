#include "audio/pcm.h"

#include <array>
#include <cstdint>

#include "audio/decoder.h"
#include "audio/resampler.h"
#include "base/bytes.h"
#include "base/error.h"

namespace earmark {

PcmStream::PcmStream(int rate, SoundArray::Type type) {
  if (rate < Decoder::kLowestRate || rate > Decoder::kHighestRate)
    throw InputError("the rate is {} Hz, and speech needs {} to {} Hz", rate, Decoder::kLowestRate,
                     Decoder::kHighestRate);
  resampler_ = std::make_shared<Resampler>(Resampler::Format::of({.type = type, .rate = rate}), kSampleRate, 1);
}

Sound PcmStream::convert(std::string_view bytes) {
  const auto size = static_cast<size_t>(av_get_bytes_per_sample(resampler_->from().samples));
  const size_t count = odd_bytes_.append(bytes).size() / size;
  if (count == 0) return {};
  std::vector<Sound> channels(1);
  const auto* plane = reinterpret_cast<const uint8_t*>(odd_bytes_.data());
  resampler_->convert(&plane, static_cast<int>(count), channels);
  odd_bytes_.erase(0, count * size);
  if (!(level_db(channels.front()) < 200)) throw InputError("the samples are infinite or not numbers");
  return std::move(channels.front());
}

std::string wav_of(const PackedSpeech& speech) {
  const auto numbers = [](auto... values) {
    return std::string(bytes_of(std::array{static_cast<uint32_t>(values)...}));
  };
  constexpr uint32_t kPcmAndMono = 1 | 1 << 16;
  constexpr uint32_t kFrameBytesAndBits = 2 | 16 << 16;
  const std::string chunks = "WAVEfmt " + numbers(16, kPcmAndMono, kSampleRate, 2 * kSampleRate, kFrameBytesAndBits) +
                             "data" + numbers(speech.samples.size()) + speech.samples;
  return "RIFF" + numbers(chunks.size()) + chunks;
}

}  // namespace earmark
