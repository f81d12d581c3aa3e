#pragma once

#include <cstddef>
#include <cstdint>

#include "models/statistics_row.h"

// Factor analysis of Baum-Welch statistics (Kenny, Boulianne and Dumouchel, 2005), for i-vectors and JFA alike.
namespace earmark {

// A recording's means are the background's plus `factors` x `basis`, where the factors are standard normal.
class Subspace {
 public:
  // One row per factor, as long as a supervector.
  Subspace(Matrix basis, StatisticsLayout layout, int threads = 1);

  static Subspace random(size_t rank, StatisticsLayout layout, uint64_t seed, int threads);

  const Matrix& basis() const { return basis_; }
  size_t rank() const { return basis_.rows(); }

  // The posterior mean for each row of statistics.
  Matrix factors(const Matrix& statistics, int threads = 1) const;

 private:
  friend class SubspaceStatistics;

  Matrix basis_;
  StatisticsLayout layout_;
  Matrix grams_;  // for each mixture, the packed products of its part of the basis
};

// What one step of EM needs.
class SubspaceStatistics {
 public:
  explicit SubspaceStatistics(const Subspace& subspace);

  // A batch of a few hundred rows makes good use of the products.
  void add(const Matrix& statistics, int threads);
  void merge(const SubspaceStatistics& other);

  // All that `merge` takes, to be written and read as it is.
  std::vector<std::span<char>> storage();

  // Above that of the background alone.
  double mean_log_likelihood() const { return log_likelihood_ / count_; }

  // The next basis. It also takes in the factors' spread, so that they are standard again (minimum divergence).
  Matrix estimate(int threads) const;

 private:
  const Subspace& subspace_;
  Matrix weighted_moments_;  // by mixture, packed
  Matrix cross_;
  Matrix moments_;  // packed
  double count_ = 0;
  double log_likelihood_ = 0;
};

}  // namespace earmark
