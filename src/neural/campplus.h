#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "math/matrix.h"
#include "neural/campplus_head.h"
#include "neural/layer.h"

namespace earmark {

// CAM++ (Wang, Zheng, Chen, Cheng and Chen, Interspeech 2023), in the form that 3D-Speaker trained.
// It departs from that only by rounding the inputs and weights of its convolutions to `precision`.
class Campplus {
 public:
  static constexpr size_t kDimensions = 192;
  static constexpr size_t kFewestFrames = 3;

  Campplus(const Weights& weights, Precision precision, int threads = 1);

  // From [frame][80 bands] less each band's mean. The result is not of unit length.
  std::vector<float> operator()(const Matrix& features) const;

 private:
  // Batch normalization, ReLU and a 1x1 convolution over all of a block's channels so far.
  struct Bottleneck {
    Bottleneck() = default;
    Bottleneck(const Weights& weights, const std::string& norm, const std::string& convolution, const Affine& after,
               Precision precision);
    void operator()(const float* input, size_t steps, const kernels::Output& output) const;

    Coding coding{0};
    Affine to_codes;
    Layer layer;
  };

  struct DenseLayer {
    DenseLayer() = default;
    DenseLayer(const Weights& weights, const std::string& name, size_t dilation, Precision precision);
    // Appends 32 channels to each step of `block`.
    void operator()(float* block, size_t steps) const;

    size_t dilation = 1;
    Bottleneck bottleneck;
    Coding hidden{0};
    Layer local;
    Layer mask_hidden;
    Layer mask;
  };

  struct Block {
    std::vector<DenseLayer> layers;
    Bottleneck transit;
  };

  CampplusHead head_;
  Layer time_delay_;
  std::vector<Block> blocks_;
  Layer embedding_;
};

}  // namespace earmark
