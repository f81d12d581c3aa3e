#pragma once

#include <cstddef>
#include <vector>

#include "models/gmm.h"

namespace earmark {

// Each mixture's mean and full covariance in a second stream of features, for frames that were aligned by the first.
class FullCovariances {
 public:
  // Sums are taken about `center`, which should be near the frames.
  FullCovariances(size_t mixtures, std::vector<float> center);

  void add(const Matrix& frames, const Alignment& alignment, double weight = 1);
  void merge(const FullCovariances& other);

  struct Whitening {
    Matrix means;
    Matrix maps;  // a square for each mixture, one below the other
  };

  // A mixture with few frames leans on the covariance of them all.
  Whitening estimate(int threads) const;

 private:
  std::vector<float> center_;
  Matrix moments_;  // of 1 and the frame; a row per mixture
};

}  // namespace earmark
