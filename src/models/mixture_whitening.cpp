#include "models/mixture_whitening.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"
#include "math/factorizations.h"

namespace earmark {

FullCovariances::FullCovariances(size_t mixtures, std::vector<float> center)
    : center_(std::move(center)), moments_(mixtures, (center_.size() + 1) * (center_.size() + 1)) {}

void FullCovariances::add(const Matrix& frames, const Alignment& alignment, double weight) {
  // Slighter posteriors are most of the work and little of the sum.
  constexpr float kLeastPosterior = 0.02F;
  const size_t size = center_.size() + 1;
  std::vector<std::vector<std::pair<size_t, float>>> shares(moments_.rows());
  for (size_t t = 0; t < frames.rows(); ++t) {
    for (size_t i = alignment.starts[t]; i < alignment.starts[t + 1]; ++i) {
      if (alignment.posteriors[i] >= kLeastPosterior)
        shares[alignment.mixtures[i]].emplace_back(t, alignment.posteriors[i]);
    }
  }
  std::vector<float> rows;
  for (size_t c = 0; c < shares.size(); ++c) {
    rows.resize(shares[c].size() * size);
    float* row = rows.data();
    for (const auto& [t, posterior] : shares[c]) {
      const float root = row[0] = std::sqrt(static_cast<float>(weight) * posterior);
      std::ranges::transform(frames.row(t), center_, row + 1,
                             [root](float value, float center) { return root * (value - center); });
      row += size;
    }
    multiply(Operand(rows, size).transposed(), {rows, size}, moments_.row(c).data(), size, 1);
  }
}

void FullCovariances::merge(const FullCovariances& other) { add_scaled(moments_.values(), other.moments_.values(), 1); }

FullCovariances::Whitening FullCovariances::estimate(int threads) const {
  const size_t size = center_.size();
  const double borrowed_frames = static_cast<double>(size) / 2;
  const std::vector<float> pooled = column_means(moments_);
  Whitening found{Matrix(moments_.rows(), size), Matrix(moments_.rows() * size, size)};
  parallel_for(moments_.rows(), threads, [&](size_t c) {
    Matrix moments(size + 1, {moments_.row(c).begin(), moments_.row(c).end()});
    add_scaled(moments.values(), pooled, borrowed_frames / pooled[0]);
    scale(moments.values(), 1 / moments.values()[0]);
    const std::span<const float> mean = moments.row(0).subspan(1);
    Matrix covariance(size, size);
    for (size_t d = 0; d < size; ++d) {
      found.means.row(c)[d] = center_[d] + mean[d];
      std::ranges::copy(moments.row(d + 1).subspan(1), covariance.row(d).begin());
      add_scaled(covariance.row(d), mean, -mean[d]);
      covariance.row(d)[d] += 1e-4F * moments.row(d + 1)[d + 1] + 1e-10F;
    }
    std::ranges::copy(Cholesky(std::move(covariance)).inverse_lower().values(), found.maps.row(c * size).begin());
  });
  return found;
}

}  // namespace earmark
