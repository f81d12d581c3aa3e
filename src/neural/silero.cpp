#include "neural/silero.h"

#include <algorithm>

#include "base/error.h"
#include "math/statistics.h"

namespace earmark {
namespace {

constexpr size_t kFrame = 256;
constexpr size_t kFrameHop = 128;
constexpr size_t kBins = kFrame / 2 + 1;
constexpr size_t kPaddedChunk = Silero::kChunk + 2 * Silero::kContext;
constexpr size_t kUnits = 128;

struct Shape {
  size_t channels;
  size_t positions;
  size_t stride;
};

// Each convolution's input within one chunk, then the last one's output.
constexpr std::array<Shape, 5> kShapes = {{{kBins, 4, 1}, {128, 4, 2}, {64, 2, 2}, {64, 1, 1}, {kUnits, 1, 1}}};

// `stft_conv` is a windowed Fourier basis, so its first row is the window, and the FFT does the rest.
Framer magnitude_framer(const Weights& weights) {
  const auto window = weights["stft_conv.weight"].values.first(kFrame);
  return {{.window = {window.begin(), window.end()},
           .fft_size = kFrame,
           .bands = single_bins(kBins),
           .compression = Compression::root},
          kPaddedChunk};
}

// The taps of a width-3 convolution that fall on real positions, not on padding, for one output position.
std::pair<size_t, size_t> real_taps(const Shape& shape, size_t position) {
  return {position == 0 ? 1 : 0, std::min<size_t>(3, shape.positions + 1 - position * shape.stride)};
}

Layer convolution_at(const Weights& weights, size_t index, size_t position) {
  const std::string name = fmt::format("conv{}.", index + 1);
  const Tensor& all = weights[name + "weight"];
  const auto [first, last] = real_taps(kShapes[index], position);
  std::vector<float> kept;
  for (size_t i = 0; i < all.values.size(); i += 3) {
    for (size_t tap = first; tap < last; ++tap) kept.push_back(all.values[i + tap]);
  }
  return {{{all.shape.at(0), all.shape.at(1), last - first}, kept},
          bias_of(weights[name + "bias"]),
          Coding(kShapes[index].channels)};
}

}  // namespace

Silero::Silero(const Weights& weights, Precision precision)
    : framer_(magnitude_framer(weights)),
      lstm_(weights, "lstm_cell.", "", Coding(kUnits), precision),
      output_(weights["final_conv.weight"], bias_of(weights["final_conv.bias"]), Coding(kUnits)) {
  // With so few positions, a quarter of the products would be with padding: each position gets a layer without them.
  for (size_t index = 0; index + 1 < kShapes.size(); ++index) {
    for (size_t position = 0; position < kShapes[index + 1].positions; ++position) {
      convolutions_.push_back(convolution_at(weights, index, position));
    }
  }
}

std::vector<float> Silero::operator()(State& state, SoundView sound) const {
  constexpr size_t kSamplesAtOnce = 96 * kChunk;
  std::vector<float> probabilities;
  for (size_t first = 0; first < sound.size(); first += kSamplesAtOnce) {
    append_probabilities(state, sound.subspan(first, std::min(kSamplesAtOnce, sound.size() - first)), probabilities);
  }
  return probabilities;
}

void Silero::append_probabilities(State& state, SoundView sound, std::vector<float>& probabilities) const {
  const size_t chunks = sound.size() / kChunk;
  thread_local std::array<Buffer<float>, 2> buffers;
  float* input = buffers[0].reserve(chunks * kPaddedChunk);
  float* output = buffers[1].reserve(chunks * kPaddedChunk);

  for (size_t chunk = 0; chunk < chunks; ++chunk) {
    const SoundView samples = sound.subspan(chunk * kChunk, kChunk);
    float* padded = std::ranges::copy(state.last_samples, output + chunk * kPaddedChunk).out;
    std::ranges::reverse_copy(samples.last(kContext + 1).first(kContext), std::ranges::copy(samples, padded).out);
    std::ranges::copy(samples.last(kContext), state.last_samples.begin());
  }
  for (size_t frame = 0; frame < kShapes[0].positions; ++frame) {
    framer_.write(SoundView(output, chunks * kPaddedChunk).subspan(frame * kFrameHop), input + frame * kBins,
                  kShapes[0].positions * kBins);
  }

  auto convolution = convolutions_.begin();
  for (size_t index = 0; index + 1 < kShapes.size(); ++index, std::swap(input, output)) {
    const Shape& from = kShapes[index];
    const Shape& to = kShapes[index + 1];
    for (size_t position = 0; position < to.positions; ++position) {
      const size_t first = position * from.stride + real_taps(from, position).first - 1;
      (*convolution++)(
          {{input + first * from.channels}, from.positions * from.channels}, chunks,
          {.rectify = true, .floats = output + position * to.channels, .floats_stride = to.positions * to.channels});
    }
  }

  lstm_(state.lstm, input, chunks, nullptr, output);
  for (float& value : std::span(output, chunks * kUnits)) value = std::max(value, 0.0F);
  output_(output, chunks, input);
  for (size_t chunk = 0; chunk < chunks; ++chunk) {
    probabilities.push_back(static_cast<float>(logistic(input[chunk * output_.outputs()])));
  }
}

}  // namespace earmark
