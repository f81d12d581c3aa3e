#include "neural/ge2e.h"

#include <algorithm>

namespace earmark {

Ge2e::Ge2e(const Weights& weights, Precision precision)
    : projection_(weights["linear.weight"], bias_of(weights["linear.bias"]), Coding(kDimensions)) {
  // Mel power with no log spans too many orders of magnitude for integers.
  Coding input(kBands);
  for (const char* suffix : {"_l0", "_l1", "_l2"}) {
    input = layers_.emplace_back(weights, "lstm.", suffix, input, precision).output_coding();
  }
}

Matrix Ge2e::operator()(const Matrix& features, std::span<const size_t> starts, size_t length) const {
  constexpr size_t kWindowsAtOnce = 24;
  thread_local Buffer<float> input_buffer;
  thread_local Buffer<char> output_buffer;
  Matrix embeddings(starts.size(), kDimensions);
  for (size_t first = 0; first < starts.size(); first += kWindowsAtOnce) {
    const size_t windows = std::min(kWindowsAtOnce, starts.size() - first);
    float* frames = input_buffer.reserve(length * windows * kBands);
    for (size_t i = 0; i < length * windows; ++i) {
      std::ranges::copy(features.row(starts[first + i % windows] + i / windows), frames + i * kBands);
    }
    char* outputs = output_buffer.reserve(layers_.front().output_coding().bytes(length * windows * kDimensions));
    const void* input = frames;
    Lstm::State state;
    for (const Lstm& layer : layers_) {
      state = layer.start(windows);
      layer(state, input, length, outputs);
      input = outputs;
    }
    projection_(state.hidden.data(), windows, embeddings.row(first).data(), true);
  }
  for (size_t window = 0; window < starts.size(); ++window) normalize(embeddings.row(window));
  return embeddings;
}

}  // namespace earmark
