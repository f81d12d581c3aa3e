#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "audio/sound.h"
#include "features/framer.h"
#include "neural/lstm.h"

namespace earmark {

// Silero VAD for 16 kHz: the probability of speech in each chunk of 32 ms.
class Silero {
 public:
  static constexpr size_t kChunk = 512;
  static constexpr size_t kContext = 64;

  // What carries over from one call to the next.
  struct State {
    Lstm::State lstm;
    std::array<float, kContext> last_samples{};
  };

  Silero(const Weights& weights, Precision precision);

  State start() const { return {lstm_.start(1)}; }

  // `sound` is a whole number of chunks.
  std::vector<float> operator()(State& state, SoundView sound) const;

 private:
  void append_probabilities(State& state, SoundView sound, std::vector<float>& probabilities) const;

  Framer framer_;
  std::vector<Layer> convolutions_;
  Lstm lstm_;
  Layer output_;
};

}  // namespace earmark
