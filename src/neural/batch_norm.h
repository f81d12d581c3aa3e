#pragma once

#include <string>
#include <vector>

#include "neural/layer.h"
#include "neural/weights.h"

namespace earmark {

// Batch normalization as the scale and shift that it is at inference.
Affine batch_norm(const Weights& weights, const std::string& name);

// Each channel's mean and variance over the training data. Batch normalization records them, so the range of every
// input is known without running the network on anything.
struct ChannelMoments {
  std::vector<float> mean;
  std::vector<float> variance;

  static ChannelMoments after_batch_norm(const Weights& weights, const std::string& name);

  ChannelMoments rectified() const;
  ChannelMoments plus(const ChannelMoments& other) const;

  // For these channels once they are rectified.
  Coding coding(Precision precision) const;
};

}  // namespace earmark
