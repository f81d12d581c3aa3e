#include "models/plda.h"

#include <algorithm>
#include <cmath>

#include "math/factorizations.h"

namespace earmark {
namespace {

// The half of the ratio's constant and squares that one vector brings.
float own_term(std::span<const float> vector, std::span<const float> between) {
  double term = 0;
  for (size_t d = 0; d < between.size(); ++d) {
    const double b = between[d];
    term += (std::log((1 + b) / std::sqrt(1 + 2 * b)) - b * b / ((1 + b) * (1 + 2 * b)) * vector[d] * vector[d]) / 2;
  }
  return static_cast<float>(term);
}

}  // namespace

PldaCovariances PldaCovariances::fit(const Scatter& scatter) {
  constexpr int kIterations = 15;
  const Matrix observed_within = scatter.within();
  PldaCovariances fitted{scatter.between(), observed_within};
  const size_t speakers = scatter.counts.size();
  const size_t size = scatter.mean.size();
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    // On these axes each speaker's posterior is diagonal. Below each speaker's row come the posterior variances.
    const Eigenvectors axes = joint_eigenvectors(fitted.between, fitted.within);
    const Matrix means = row_products(scatter.speaker_means, axes.rows);
    Matrix offsets(speakers + size, size);
    Matrix misses(speakers + size, size);
    for (size_t d = 0; d < size; ++d) {
      const double prior = std::max(0.0F, axes.values[d]);
      double variances = 0;
      double weighted_variances = 0;
      for (size_t s = 0; s < speakers; ++s) {
        const auto count = static_cast<double>(scatter.counts[s]);
        const double variance = prior / (1 + count * prior);
        offsets.row(s)[d] = static_cast<float>(count * variance * means.row(s)[d]);
        misses.row(s)[d] = static_cast<float>(std::sqrt(count) * (means.row(s)[d] - offsets.row(s)[d]));
        variances += variance;
        weighted_variances += count * variance;
      }
      offsets.row(speakers + d)[d] = static_cast<float>(std::sqrt(variances));
      misses.row(speakers + d)[d] = static_cast<float>(std::sqrt(weighted_variances));
    }
    const Matrix back = product(axes.rows, fitted.within);
    const auto covariance = [&](const Matrix& rows, size_t count) {
      const Matrix original = product(rows, back);
      Matrix sum = product(Operand(original).transposed(), original);
      scale(sum.values(), 1 / static_cast<double>(count));
      return sum;
    };
    const size_t vectors = scatter.freedom + speakers;
    fitted = {covariance(offsets, speakers), covariance(misses, vectors)};
    add_scaled(fitted.within.values(), observed_within.values(),
               static_cast<double>(scatter.freedom) / static_cast<double>(vectors));
  }
  return fitted;
}

std::vector<float> plda_enrolled_row(std::span<const float> vector, std::span<const float> between) {
  std::vector<float> row(vector.begin(), vector.end());
  for (size_t d = 0; d < between.size(); ++d) row[d] *= between[d] / (1 + 2 * between[d]);
  row.insert(row.end(), {own_term(vector, between), 1});
  return row;
}

std::vector<float> plda_test_row(std::span<const float> vector, std::span<const float> between) {
  std::vector<float> row(vector.begin(), vector.end());
  row.insert(row.end(), {1, own_term(vector, between)});
  return row;
}

}  // namespace earmark
