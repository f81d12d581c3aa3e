#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "math/matrix.h"
#include "neural/batch_norm.h"
#include "neural/layer.h"

namespace earmark {

// CAM++'s two-dimensional front: ten 3x3 convolutions that take 80 bands to 10 bands of 32 channels.
//
// It works through the image band by band, each band a row of [frame][channel], and keeps only the four latest rows of
// each convolution. That stays in cache at any length, and computes nothing twice.
class CampplusHead {
 public:
  static constexpr size_t kBands = 80;
  static constexpr size_t kOutputBands = 10;
  static constexpr size_t kChannels = 32;

  CampplusHead(const Weights& weights, Precision precision);

  // Of each output frame, which is [band][channel].
  const Coding& output_coding() const { return output_coding_; }

  // `features` is [frame][band].
  void operator()(const Matrix& features, void* output) const;

 private:
  struct Convolution {
    Layer layer;
    size_t stride;  // over bands
    Coding output;
    // A residual block's second convolution adds the block's input, through `shortcut` if the block halves the bands.
    bool adds_input = false;
    std::optional<Layer> shortcut{};
  };
  class Pass;

  ChannelMoments append(const Weights& weights, const std::string& convolution, const std::string& norm, size_t stride,
                        Precision precision);

  std::vector<Convolution> convolutions_;
  Coding output_coding_{0};
};

}  // namespace earmark
