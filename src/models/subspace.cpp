#include "models/subspace.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/bytes.h"
#include "base/parallel.h"
#include "base/random.h"
#include "math/factorizations.h"

namespace earmark {
namespace {

Cholesky precision_from(std::span<const float> packed, size_t rank, double prior = 1) {
  Matrix precision = unpack(packed, rank);
  add_to_diagonal(precision, prior);
  return Cholesky(std::move(precision));
}

}  // namespace

Subspace::Subspace(Matrix basis, StatisticsLayout layout, int threads)
    : basis_(std::move(basis)), layout_(layout), grams_(layout.mixtures, packed_size(rank())) {
  parallel_runs(rank() == 0 ? 0 : layout.mixtures, 16, threads, [&](size_t first, size_t end) {
    Matrix gram(rank(), rank());
    for (size_t c = first; c < end; ++c) {
      const Operand part = Operand(basis_).column_range(c * layout.dimensions, layout.dimensions);
      multiply(part, part.transposed(), gram.values().data(), rank());
      pack(gram, grams_.row(c));
    }
  });
}

Subspace Subspace::random(size_t rank, StatisticsLayout layout, uint64_t seed, int threads) {
  // Small, so that the first step of EM is near a step of the power method.
  const double reach = 0.1 / std::sqrt(std::max<double>(1, static_cast<double>(rank)));
  Matrix basis(rank, layout.supervector());
  parallel_for(rank, threads, [&](size_t r) {
    Random random(seed * rank + r);
    for (float& value : basis.row(r)) value = static_cast<float>(random.uniform(-reach, reach));
  });
  return {std::move(basis), layout, threads};
}

Matrix Subspace::factors(const Matrix& statistics, int threads) const {
  if (rank() == 0) return {statistics.rows(), 0};
  const Matrix precisions = product(layout_.counts(statistics), grams_, threads);
  Matrix means = product(layout_.sums(statistics), Operand(basis_).transposed(), threads);
  parallel_for(means.rows(), threads, [&](size_t i) { precision_from(precisions.row(i), rank()).solve(means.row(i)); });
  return means;
}

SubspaceStatistics::SubspaceStatistics(const Subspace& subspace)
    : subspace_(subspace),
      weighted_moments_(subspace.grams_.rows(), subspace.grams_.columns()),
      cross_(subspace.rank(), subspace.basis_.columns()),
      moments_(1, subspace.grams_.columns()) {}

void SubspaceStatistics::add(const Matrix& statistics, int threads) {
  const StatisticsLayout& layout = subspace_.layout_;
  const size_t rank = subspace_.rank();
  // Each row starts as a precision, and ends as a second moment.
  Matrix moments = product(layout.counts(statistics), subspace_.grams_, threads);
  const Matrix projected = product(layout.sums(statistics), Operand(subspace_.basis_).transposed(), threads);
  Matrix means = projected;
  std::vector<double> likelihoods(means.rows());
  parallel_for(means.rows(), threads, [&](size_t i) {
    const Cholesky precision = precision_from(moments.row(i), rank);
    precision.solve(means.row(i));
    likelihoods[i] = (dot(projected.row(i), means.row(i)) - precision.log_determinant()) / 2;
    Matrix moment = precision.inverse();
    for (size_t r = 0; r < rank; ++r) add_scaled(moment.row(r).first(r + 1), means.row(i), means.row(i)[r]);
    pack(moment, moments.row(i));
  });
  add_product(weighted_moments_, layout.counts(statistics).transposed(), moments, threads);
  add_product(cross_, Operand(means).transposed(), layout.sums(statistics), threads);
  const std::vector<float> ones(means.rows(), 1);
  add_product(moments_, {ones, ones.size()}, moments, threads);
  count_ += static_cast<double>(means.rows());
  log_likelihood_ += std::accumulate(likelihoods.begin(), likelihoods.end(), 0.0);
}

void SubspaceStatistics::merge(const SubspaceStatistics& other) {
  add_scaled(weighted_moments_.values(), other.weighted_moments_.values(), 1);
  add_scaled(cross_.values(), other.cross_.values(), 1);
  add_scaled(moments_.values(), other.moments_.values(), 1);
  count_ += other.count_;
  log_likelihood_ += other.log_likelihood_;
}

std::vector<std::span<char>> SubspaceStatistics::storage() {
  return {storage_of(weighted_moments_.values()), storage_of(cross_.values()), storage_of(moments_.values()),
          storage_of(std::span(&count_, 1)), storage_of(std::span(&log_likelihood_, 1))};
}

Matrix SubspaceStatistics::estimate(int threads) const {
  const size_t rank = subspace_.rank();
  const size_t size = subspace_.layout_.dimensions;
  Matrix columns(cross_.columns(), rank);
  parallel_for(weighted_moments_.rows(), threads, [&](size_t c) {
    const std::span<float> own = columns.values().subspan(c * size * rank, size * rank);
    for (size_t r = 0; r < rank; ++r) {
      for (size_t d = 0; d < size; ++d) own[d * rank + r] = cross_.row(r)[c * size + d];
    }
    // The ridge is for a mixture that no recording reached, and for rounding.
    precision_from(weighted_moments_.row(c), rank, 1e-3 + 1e-5 * weighted_moments_.row(c)[0]).solve(own);
  });
  Matrix spread = unpack(moments_.values(), rank);
  scale(spread.values(), 1 / count_);
  add_to_diagonal(spread, 1e-5 * mean_of_diagonal(spread));
  const Matrix root = Cholesky(std::move(spread)).lower();
  return product(Operand(root).transposed(), Operand(columns).transposed(), threads);
}

}  // namespace earmark
