#include "audio/pcm.h"

#include <array>
#include <cstdint>

#include "audio/decoder.h"
#include "audio/resampler.h"
#include "base/bytes.h"
#include "base/error.h"

namespace earmark {

PcmStream::PcmStream(int rate) {
  if (rate < Decoder::kLowestRate || rate > Decoder::kHighestRate)
    throw InputError("the rate is {} Hz, and speech needs {} to {} Hz", rate, Decoder::kLowestRate,
                     Decoder::kHighestRate);
  resampler_ = std::make_shared<Resampler>(Resampler::Format{AV_SAMPLE_FMT_S16, rate, 1}, kSampleRate, 1);
}

Sound PcmStream::convert(std::string_view bytes) {
  const std::vector<int16_t> samples = values_of<int16_t>(odd_byte_.append(bytes));
  odd_byte_.erase(0, samples.size() * sizeof(int16_t));
  if (samples.empty()) return {};
  std::vector<Sound> channels(1);
  const auto* plane = reinterpret_cast<const uint8_t*>(samples.data());
  resampler_->convert(&plane, static_cast<int>(samples.size()), channels);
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
