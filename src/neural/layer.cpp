#include "neural/layer.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "math/vector_kernels.h"

namespace earmark {

using kernels::kPanel;

Coding::Coding(size_t channels) : precision_(Precision::fp32), inverse_steps_(channels, 1), mean_codes_(channels) {}

Coding::Coding(Precision precision, std::span<const float> limits, std::span<const float> means)
    : Coding(limits.size()) {
  precision_ = precision;
  if (precision == Precision::fp32) return;
  for (size_t c = 0; c < limits.size(); ++c) {
    inverse_steps_[c] = static_cast<float>(kernels::largest_code(precision)) / limits[c];
    mean_codes_[c] = means[c] * inverse_steps_[c];
  }
}

Affine bias_of(const Tensor& bias) { return {{}, {bias.values.begin(), bias.values.end()}}; }

Layer::Layer(const Tensor& weights, const Affine& after, const Coding& input, size_t taps,
             std::span<const size_t> channel_order) {
  const size_t outputs = weights.shape.at(0);
  const size_t channels = input.channels();
  const size_t depth = weights.values.size() / outputs;
  const bool rounded = input.precision() != Precision::fp32;
  if (weights.shape.at(1) != channels || depth % taps != 0 || (rounded && depth / taps % kPanel != 0)) {
    throw ModelError("a layer's weights do not fit its {} input channels", channels);
  }
  const size_t words = input.bytes(depth) / sizeof(uint32_t);
  const size_t padded_outputs = (outputs + kPanel - 1) / kPanel * kPanel;
  scale_.resize(padded_outputs);
  bias_.resize(padded_outputs);
  words_.reserve(padded_outputs * words);
  if (padded_outputs != outputs) std::fill_n(words_.data(), padded_outputs * words, 0);

  const size_t positions = depth / channels;
  std::vector<uint32_t> source(depth);
  std::vector<float> steps(depth);
  std::vector<float> mean_codes(depth);
  for (size_t i = 0; i < depth; ++i) {
    const size_t channel = i % channels;
    source[i] =
        static_cast<uint32_t>((channel_order.empty() ? channel : channel_order[channel]) * positions + i / channels);
    steps[i] = 1 / input.inverse_steps()[channel];
    mean_codes[i] = input.mean_codes()[channel];
  }

  const bool in_order = positions == 1 && channel_order.empty();
  std::vector<float> row(depth);
  std::vector<uint32_t> row_words(words);
  for (size_t output = 0; output < outputs; ++output) {
    const float* values = &weights.values[output * depth];
    if (in_order) {
      for (size_t i = 0; i < depth; ++i) row[i] = values[i] * steps[i];
    } else {
      for (size_t i = 0; i < depth; ++i) row[i] = values[source[i]] * steps[i];
    }
    scale_[output] = after.scale.empty() ? 1 : after.scale[output];
    bias_[output] = after.shift.empty() ? 0 : after.shift[output];
    if (rounded) {
      const float step = kernels::round_weights(row.data(), depth, input.precision(), row_words.data());
      bias_[output] += scale_[output] * kernels::dot(row.data(), mean_codes.data(), depth);
      scale_[output] *= step;
    } else {
      std::memcpy(row_words.data(), row.data(), depth * sizeof(float));
    }
    uint32_t* column = words_.data() + output / kPanel * kPanel * words + output % kPanel;
    for (size_t word = 0; word < words; ++word) column[word * kPanel] = row_words[word];
  }
  packed_ = {input.precision(), padded_outputs, taps, words / taps, words_.data(), scale_.data(), bias_.data()};
}

void Layer::operator()(const kernels::Input& input, size_t rows, const kernels::Output& output) const {
  kernels::multiply(packed_, input, rows, output);
}

void Layer::operator()(const float* input, size_t rows, float* output, bool rectify) const {
  (*this)({{input}, packed_.words_per_tap}, rows, {.rectify = rectify, .floats = output, .floats_stride = outputs()});
}

}  // namespace earmark
