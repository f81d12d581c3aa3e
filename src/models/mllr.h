#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "models/statistics_row.h"

namespace earmark {

// Maximum-likelihood linear regression (Leggetter and Woodland, 1995): for each class of like mixtures, the affine map
// of the background's means that best fits a recording.
class Mllr {
 public:
  // `relevance` frames hold each map to the identity.
  Mllr(const Gmm& background, size_t classes, double relevance);

  size_t size() const { return classes_.size() * layout_.dimensions * (layout_.dimensions + 1); }

  // The maps less the identity, from a row of statistics: [class][dimension][1, then each dimension of a mean]. Means
  // and their moves are in units of the whole background's deviations.
  void transforms(std::span<const float> statistics, std::span<float> maps) const;

 private:
  struct MixtureClass {
    std::vector<size_t> mixtures;
    Matrix inputs;
    Matrix input_products;  // packed
  };

  StatisticsLayout layout_;
  double relevance_;
  Matrix sharpness_;  // the background's deviation over each mixture's
  std::vector<MixtureClass> classes_;
};

}  // namespace earmark
