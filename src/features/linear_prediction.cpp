#include "features/linear_prediction.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace earmark {
namespace {

// sum += weight * a * b, for all frames at once.
void add_products(std::span<float> sum, std::span<const float> a, std::span<const float> b, float weight) {
  for (size_t t = 0; t < sum.size(); ++t) sum[t] += weight * a[t] * b[t];
}

}  // namespace

Matrix all_pole_predictors(const Matrix& autocorrelations) {
  const size_t order = autocorrelations.rows() - 1;
  const size_t frames = autocorrelations.columns();

  Matrix predictor(order + 1, frames);
  Matrix before = predictor;
  std::vector<float> residual(autocorrelations.row(0).begin(), autocorrelations.row(0).end());
  for (size_t i = 1; i <= order; ++i) {
    const std::span<float> reflection = predictor.row(i);
    std::ranges::copy(autocorrelations.row(i), reflection.begin());
    for (size_t j = 1; j < i; ++j) add_products(reflection, predictor.row(j), autocorrelations.row(i - j), -1);
    // Rounding can carry a pure tone past 1, where the model would be unstable.
    constexpr float kLargest = 0.99999F;
    for (size_t t = 0; t < frames; ++t) {
      reflection[t] = std::min(kLargest, std::max(-kLargest, reflection[t] / (residual[t] + 1e-30F)));
      residual[t] *= 1 - reflection[t] * reflection[t];
    }
    std::ranges::copy(predictor.values().first(i * frames), before.values().begin());
    for (size_t j = 1; j < i; ++j) add_products(predictor.row(j), reflection, before.row(i - j), -1);
  }
  std::ranges::copy(residual, predictor.row(0).begin());
  return predictor;
}

Matrix all_pole_cepstra(const Matrix& autocorrelations) {
  const size_t order = autocorrelations.rows() - 1;
  const Matrix predictor = all_pole_predictors(autocorrelations);
  Matrix cepstra = predictor;
  std::ranges::transform(predictor.row(0), cepstra.row(0).begin(),
                         [](float energy) { return std::log(energy + 1e-30F); });
  for (size_t n = 2; n <= order; ++n) {
    for (size_t k = 1; k < n; ++k) {
      add_products(cepstra.row(n), cepstra.row(k), predictor.row(n - k), static_cast<float>(k) / static_cast<float>(n));
    }
  }
  return cepstra;
}

}  // namespace earmark
