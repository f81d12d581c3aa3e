#include "models/projections.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "math/factorizations.h"

namespace earmark {
namespace {

// Of each column, about `mean`.
std::vector<float> mean_squares(const Matrix& rows, std::span<const float> mean, size_t count) {
  std::vector<float> squares(rows.columns());
  for (size_t i = 0; i < rows.rows(); ++i) {
    const std::span<const float> row = rows.row(i);
    for (size_t d = 0; d < row.size(); ++d) squares[d] += (row[d] - mean[d]) * (row[d] - mean[d]);
  }
  scale(squares, 1 / static_cast<double>(count));
  return squares;
}

// Far below any variance that is not rounding error.
float least_of(std::span<const float> variances) {
  double logs = 0;
  for (const float variance : variances) logs += std::log(variance + 1e-30);
  return static_cast<float>(1e-6 * std::exp(logs / static_cast<double>(variances.size())) + 1e-20);
}

}  // namespace

void Projection::apply(Matrix& vectors, int threads) const {
  const auto each_row = [&](auto change) {
    parallel_for(vectors.rows(), threads, [&](size_t i) { change(vectors.row(i)); });
  };
  each_row([&](std::span<float> row) {
    if (!mean.empty()) add_scaled(row, mean, -1);
    if (!factors.empty()) scale(row, factors);
  });
  if (nuisance.rows() > 0) {
    Matrix amounts = product(vectors, Operand(nuisance).transposed(), threads);
    scale(amounts.values(), -1);
    add_product(vectors, amounts, nuisance, threads);
  }
  if (axes.rows() > 0) vectors = product(vectors, Operand(axes).transposed(), threads);
  if (unit_length) each_row(normalize);
}

Projection centering(const Matrix& vectors) { return {.mean = column_means(vectors)}; }

Projection standardizing(const Matrix& vectors) {
  Projection step = centering(vectors);
  step.factors = mean_squares(vectors, step.mean, vectors.rows());
  const float least = least_of(step.factors);
  for (float& factor : step.factors) factor = factor > least ? 1 / std::sqrt(factor) : 0;
  return step;
}

Projection reliability_weights(const Scatter& scatter) {
  constexpr float kLeastShare = 0.02F;
  const std::vector<float> origin(scatter.mean.size());
  const std::vector<float> within = mean_squares(scatter.deviations, origin, scatter.freedom);
  // The total is that of a vector drawn from all of them.
  std::vector<float> total = mean_squares(scatter.deviations, origin, scatter.freedom + scatter.counts.size());
  for (size_t s = 0; s < scatter.counts.size(); ++s) {
    const auto share =
        static_cast<float>(scatter.counts[s]) / static_cast<float>(scatter.freedom + scatter.counts.size());
    const std::span<const float> row = scatter.speaker_means.row(s);
    for (size_t d = 0; d < row.size(); ++d) total[d] += share * row[d] * row[d];
  }
  Projection step{.factors = within};
  const float least = least_of(within);
  for (size_t d = 0; d < within.size(); ++d) {
    step.factors[d] =
        within[d] > least ? std::sqrt((std::max(0.0F, 1 - within[d] / total[d]) + kLeastShare) / within[d]) : 0;
  }
  return step;
}

Projection nuisance_projection(const Scatter& scatter, size_t rank, double softness, int threads) {
  // Removing more than half of what was seen to vary would only fit the sample.
  const size_t most = softness > 0 ? scatter.freedom : std::min(scatter.freedom, scatter.mean.size()) / 2;
  Eigenvectors found = leading_directions(scatter.deviations, std::min(rank, most), threads);
  for (size_t i = 0; softness > 0 && i < found.values.size(); ++i) {
    const double variance = std::max(0.0F, found.values[i]) / static_cast<double>(scatter.freedom);
    scale(found.rows.row(i), std::sqrt(1 - std::sqrt(softness / (softness + variance))));
  }
  return {.nuisance = std::move(found.rows)};
}

Projection discriminant_axes(const Scatter& scatter, size_t dimensions, double ridge) {
  const Matrix axes = joint_eigenvectors(scatter.between(), scatter.within(ridge)).rows;
  Projection step{.mean = scatter.mean};
  const size_t count = std::min({dimensions, axes.rows(), std::max<size_t>(2, scatter.counts.size() - 1)});
  for (size_t i = 0; i < count; ++i) step.axes.append(axes.row(i));
  return step;
}

Projection within_class_whitening(const Scatter& scatter, double ridge) {
  return {.axes = Cholesky(scatter.within(ridge)).inverse_lower()};
}

}  // namespace earmark
