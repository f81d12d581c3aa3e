#include "models/scatter.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "math/factorizations.h"

namespace earmark {
namespace {

Matrix covariance_of(const Matrix& rows, size_t count, double ridge) {
  Matrix covariance = product(Operand(rows).transposed(), rows);
  scale(covariance.values(), 1 / static_cast<double>(count));
  add_ridge(covariance, ridge);
  return covariance;
}

}  // namespace

Scatter::Scatter(const Matrix& vectors, std::span<const uint32_t> speakers) {
  std::map<uint32_t, std::vector<size_t>> rows_of;
  for (size_t i = 0; i < vectors.rows(); ++i) rows_of[speakers[i]].push_back(i);
  freedom = vectors.rows() - rows_of.size();
  if (freedom == 0 || rows_of.size() < 2) {
    throw InputError("this back end needs several speakers, and two recordings of at least one");
  }
  const auto alone = std::ranges::count_if(rows_of, [](const auto& entry) { return entry.second.size() == 1; });
  speaker_means = Matrix(rows_of.size(), vectors.columns());
  deviations = Matrix(vectors.rows() - static_cast<size_t>(alone), vectors.columns());
  size_t next = 0;
  for (const auto& [speaker, rows] : rows_of) {
    const std::span<float> own = speaker_means.row(counts.size());
    counts.push_back(rows.size());
    for (const size_t i : rows) add_scaled(own, vectors.row(i), 1 / static_cast<double>(rows.size()));
    for (size_t n = 0; rows.size() > 1 && n < rows.size(); ++n) {
      std::ranges::transform(vectors.row(rows[n]), own, deviations.row(next++).begin(), std::minus());
    }
  }
  mean = column_means(speaker_means);
  for (size_t s = 0; s < counts.size(); ++s) add_scaled(speaker_means.row(s), mean, -1);
}

Matrix Scatter::between(double ridge) const { return covariance_of(speaker_means, counts.size(), ridge); }

Matrix Scatter::within(double ridge) const { return covariance_of(deviations, freedom, ridge); }

void add_ridge(Matrix& covariance, double share) {
  // A little always, for data of less than full rank.
  add_to_diagonal(covariance, std::max(share, 1e-4) * mean_of_diagonal(covariance) + 1e-12);
}

}  // namespace earmark
