#include "models/sparse_wccn.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "math/factorizations.h"

namespace earmark {
namespace {

Matrix speaker_means(const Matrix& rows, std::span<const uint32_t> speakers) {
  std::vector<float> counts(std::ranges::max(speakers) + 1);
  for (const uint32_t speaker : speakers) ++counts[speaker];
  Matrix means(counts.size(), rows.columns());
  for (size_t i = 0; i < rows.rows(); ++i) add_scaled(means.row(speakers[i]), rows.row(i), 1 / counts[speakers[i]]);
  return means;
}

Matrix less_speaker_means(Matrix rows, std::span<const uint32_t> speakers) {
  const Matrix means = speaker_means(rows, speakers);
  for (size_t i = 0; i < rows.rows(); ++i) add_scaled(rows.row(i), means.row(speakers[i]), -1);
  return rows;
}

}  // namespace

float SparseWccn::center(std::span<float> products) const {
  const auto with_mean =
      static_cast<float>(std::accumulate(products.begin(), products.end(), 0.0) / static_cast<double>(size()));
  for (size_t j = 0; j < size(); ++j)
    products[j] = (products[j] - with_mean - mean_products[j] + mean_square) / lengths[j];
  return with_mean;
}

SparseWccn SparseWccn::fit(Matrix products, std::span<const uint32_t> speakers, double ridge, int threads) {
  constexpr double kSpeakerRidge = 0.2;
  constexpr float kLeastSquare = 1e-4F;
  SparseWccn fitted{{speakers.begin(), speakers.end()}, static_cast<float>(ridge), 0, column_means(products)};
  fitted.mean_square = column_means(Matrix(1, fitted.mean_products)).front();
  Matrix& kernel = products;
  for (size_t i = 0; i < fitted.size(); ++i) {
    fitted.lengths.push_back(
        std::sqrt(std::max(kLeastSquare, kernel.row(i)[i] - 2 * fitted.mean_products[i] + fitted.mean_square)));
  }
  for (size_t i = 0; i < fitted.size(); ++i) {
    fitted.center(kernel.row(i));
    scale(kernel.row(i), 1 / fitted.lengths[i]);
  }

  // By Woodbury's identity, over the deviations from the speakers' means.
  Matrix deviations = less_speaker_means(transpose(less_speaker_means(kernel, speakers)), speakers);
  add_to_diagonal(deviations, ridge);
  fitted.nuisance = less_speaker_means(Cholesky(std::move(deviations)).inverse(), speakers);

  fitted.to_speakers = speaker_means(identity(fitted.size()), speakers);
  add_scaled(fitted.to_speakers.values(), product(speaker_means(kernel, speakers), fitted.nuisance, threads).values(),
             -1);
  fitted.member_speakers = product(fitted.to_speakers, kernel, threads);
  Matrix between = speaker_means(transpose(fitted.member_speakers), speakers);
  add_to_diagonal(between, kSpeakerRidge);
  fitted.speaker_metric = Cholesky(std::move(between)).inverse();
  for (size_t j = 0; j < fitted.size(); ++j) {
    const double square =
        ridge * dot(fitted.nuisance.row(j), kernel.row(j)) + fitted.member_speakers.row(speakers[j])[j];
    fitted.member_norms.push_back(std::sqrt(std::max(kLeastSquare, static_cast<float>(square))));
  }
  return fitted;
}

}  // namespace earmark
