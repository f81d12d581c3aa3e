#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/matrix.h"

namespace earmark {

// Centering and WCCN for vectors far too long to have a covariance. All that the whitening changes lies in the span of
// the background's vectors, so it works on dot products with those. Below, y is a background vector less the mean and
// of unit length, and a vector's `kernel` is its dot products, less the mean, with every y.
struct SparseWccn {
  // `products` has the dot product of every two background vectors, and `speakers` numbers them from 0.
  static SparseWccn fit(Matrix products, std::span<const uint32_t> speakers, double ridge, int threads);

  size_t size() const { return speakers.size(); }

  // Turns a vector's dot products with the background's into its kernel, and returns its dot product with the mean.
  float center(std::span<float> products) const;

  std::vector<uint32_t> speakers;
  float ridge = 1;
  float mean_square = 0;             // the mean's dot product with itself
  std::vector<float> mean_products;  // and with each background vector
  std::vector<float> lengths;        // of each, less the mean
  Matrix nuisance;                   // times a kernel: how much of each y the whitening takes away
  Matrix to_speakers;                // times a kernel: the whitened dot products with each speaker's mean y
  Matrix speaker_metric;             // between two of those: the dot product within the span of the speakers' means
  Matrix member_speakers;            // `to_speakers` of each y, a column for each
  std::vector<float> member_norms;   // of each y, whitened
};

}  // namespace earmark
