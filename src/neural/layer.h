#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/buffer.h"
#include "math/product_kernel.h"
#include "neural/weights.h"

namespace earmark {

using kernels::Precision;

// How the channels of a layer's input are held as codes.
class Coding {
 public:
  // Plain floats.
  explicit Coding(size_t channels);

  // `limits` is the largest magnitude that each channel can hold. `means` is each channel's usual value: the layer
  // corrects its bias for what rounding the weights does to that input.
  Coding(Precision precision, std::span<const float> limits, std::span<const float> means);

  Precision precision() const { return precision_; }
  size_t channels() const { return inverse_steps_.size(); }
  std::span<const float> inverse_steps() const { return inverse_steps_; }
  std::span<const float> mean_codes() const { return mean_codes_; }

  size_t bytes(size_t values) const { return values * kernels::bytes_per_value(precision_); }

  // Rows of `channels()` codes, one after another from `values`.
  kernels::Codes rows_at(void* values) const { return {values, channels(), precision_, inverse_steps_.data()}; }

 private:
  Precision precision_;
  std::vector<float> inverse_steps_;
  std::vector<float> mean_codes_;
};

// output * scale + shift, per output. An empty vector leaves its step out.
struct Affine {
  std::vector<float> scale;
  std::vector<float> shift;
};

Affine bias_of(const Tensor& bias);

// A linear layer or a convolution, with whatever scale and shift follow it, packed for the product kernel.
class Layer {
 public:
  Layer() = default;

  // `weights` is PyTorch's [output][channel][positions...]. The input is read as `taps` runs, each of
  // [position][channel]. `channel_order[c]`, if given, is the weights' index for the input's channel c.
  Layer(const Tensor& weights, const Affine& after, const Coding& input, size_t taps = 1,
        std::span<const size_t> channel_order = {});

  // Writes whole panels of 32 outputs.
  void operator()(const kernels::Input& input, size_t rows, const kernels::Output& output) const;

  // For one tap on rows of floats that lie one after another.
  void operator()(const float* input, size_t rows, float* output, bool rectify = false) const;

  size_t outputs() const { return packed_.outputs; }

 private:
  kernels::PackedWeights packed_;
  Buffer<uint32_t> words_;
  std::vector<float> scale_;
  std::vector<float> bias_;
};

}  // namespace earmark
