#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "math/matrix.h"
#include "neural/lstm.h"

namespace earmark {

// The GE2E encoder (Wan, Wang, Papir and Lopez Moreno, ICASSP 2018), in the form that Resemblyzer trained.
class Ge2e {
 public:
  static constexpr size_t kBands = 40;
  static constexpr size_t kDimensions = 256;

  Ge2e(const Weights& weights, Precision precision);

  // A unit vector for each window of `length` rows of `features` that begins at one of `starts`.
  Matrix operator()(const Matrix& features, std::span<const size_t> starts, size_t length) const;

 private:
  std::vector<Lstm> layers_;
  Layer projection_;
};

}  // namespace earmark
