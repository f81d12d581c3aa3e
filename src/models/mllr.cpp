#include "models/mllr.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/factorizations.h"
#include "models/codebook.h"

namespace earmark {

Mllr::Mllr(const Gmm& background, size_t classes, double relevance)
    : layout_(StatisticsLayout::of(background)),
      relevance_(relevance),
      sharpness_(inverse_deviations(background)),
      classes_(classes) {
  const Gmm whole = background.merged();
  Matrix means = background.means;
  for (size_t c = 0; c < layout_.mixtures; ++c) {
    for (size_t d = 0; d < layout_.dimensions; ++d) {
      const float deviation = std::sqrt(whole.variances.values()[d]);
      means.row(c)[d] = (means.row(c)[d] - whole.means.values()[d]) / deviation;
      sharpness_.row(c)[d] *= deviation;
    }
  }
  const Codebook codebook = fit_codebook(means, classes);
  std::vector<float> input(layout_.dimensions + 1, 1);
  std::vector<float> packed(packed_size(input.size()));
  for (size_t c = 0; c < layout_.mixtures; ++c) {
    MixtureClass& own = classes_[codebook.nearest[c]];
    std::ranges::copy(means.row(c), input.begin() + 1);
    pack(product({input, 1}, {input, input.size()}), packed);
    own.mixtures.push_back(c);
    own.inputs.append(input);
    own.input_products.append(packed);
  }
}

void Mllr::transforms(std::span<const float> statistics, std::span<float> maps) const {
  const size_t size = layout_.dimensions;
  for (const MixtureClass& own : classes_) {
    const std::span<float> map = maps.first(size * (size + 1));
    maps = maps.subspan(map.size());
    std::ranges::fill(map, 0);
    if (own.mixtures.empty()) continue;
    Matrix weights(own.mixtures.size(), size);
    Matrix targets(own.mixtures.size(), size);
    for (size_t i = 0; i < own.mixtures.size(); ++i) {
      const size_t c = own.mixtures[i];
      for (size_t d = 0; d < size; ++d) {
        weights.row(i)[d] = statistics[c] * sharpness_.row(c)[d] * sharpness_.row(c)[d];
        targets.row(i)[d] = layout_.sums_of(statistics, c)[d] * sharpness_.row(c)[d];
      }
    }
    const Matrix normals = product(Operand(weights).transposed(), own.input_products);
    multiply(Operand(targets).transposed(), own.inputs, map.data(), size + 1);
    for (size_t d = 0; d < size; ++d) {
      Matrix normal = unpack(normals.row(d), size + 1);
      add_to_diagonal(normal, relevance_ + 1e-5 * mean_of_diagonal(normal));
      Cholesky(std::move(normal)).solve(map.subspan(d * (size + 1), size + 1));
    }
  }
}

}  // namespace earmark
