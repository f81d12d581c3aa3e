#include "audio/packed_speech.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "base/bytes.h"

namespace earmark {

PackedSpeech PackedSpeech::from(SoundView speech) {
  float peak = 1e-20F;
  for (const float sample : speech) peak = std::max(peak, std::abs(sample));
  // A power of two keeps 16-bit audio exact.
  const double step = std::exp2(std::ceil(std::log2(static_cast<double>(peak) / std::numeric_limits<int16_t>::max())));
  const auto steps_per_unit = static_cast<float>(1 / step);
  // Adding and taking away this much rounds to the nearest integer, and vectorizes where lrint does not.
  constexpr float kRounder = 0x1.8p23F;
  std::vector<int16_t> codes(speech.size());
  std::ranges::transform(speech, codes.begin(), [&](float sample) {
    return static_cast<int16_t>(sample * steps_per_unit + kRounder - kRounder);
  });
  return {step, std::string(bytes_of(codes))};
}

Sound PackedSpeech::unpack() const {
  const std::vector<int16_t> codes = values_of<int16_t>(samples);
  Sound speech(codes.size());
  std::ranges::transform(codes, speech.begin(),
                         [unit = static_cast<float>(step)](int16_t code) { return code * unit; });
  return speech;
}

}  // namespace earmark
