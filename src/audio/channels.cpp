#include "audio/channels.h"

#include <cmath>

#include "math/matrix.h"
#include "math/statistics.h"

namespace earmark {

std::optional<Sound> mix_if_same(std::span<const Sound> channels) {
  // Of two equally loud channels, a correlation of 0.95; of identical ones, 2.8 dB between them.
  constexpr double kLeastOverlap = 0.95;
  constexpr double kSilentDb = -80;
  const Sound& first = channels.front();
  Sound mix(first.size());
  for (const Sound& channel : channels) {
    const double overlap = dot(first, channel);
    const bool silent = level_db(first) < kSilentDb && level_db(channel) < kSilentDb;
    if (!silent && 2 * std::abs(overlap) < kLeastOverlap * (dot(first, first) + dot(channel, channel))) return {};
    add_scaled(mix, channel, std::copysign(1.0, overlap) / static_cast<double>(channels.size()));
  }
  return mix;
}

void Envelope::feed(SoundView block) {
  constexpr size_t kStep = 1024;
  for (; block.size() >= kStep; block = block.subspan(kStep)) {
    amplitudes_.push_back(static_cast<float>(amplitude_of_db(level_db(block.first(kStep)))));
  }
}

bool Envelope::follows(const Envelope& other) const {
  constexpr double kLeastCorrelation = 0.8;
  return correlation(amplitudes_, other.amplitudes_) >= kLeastCorrelation;
}

}  // namespace earmark
