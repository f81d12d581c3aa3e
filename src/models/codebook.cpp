#include "models/codebook.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace earmark {
namespace {

// Moves each word to the mean of its rows, and returns the squared distortion before that, less the rows' own squares.
double refine(const Matrix& rows, Codebook& codebook) {
  Matrix& words = codebook.words;
  const Matrix products = row_products(words, rows);
  std::vector<float> least(rows.rows(), std::numeric_limits<float>::max());
  // As floats, so that the search vectorizes.
  std::vector<float> chosen(rows.rows());
  for (size_t k = 0; k < words.rows(); ++k) {
    const auto square = static_cast<float>(dot(words.row(k), words.row(k)));
    const std::span<const float> own = products.row(k);
    for (size_t t = 0; t < own.size(); ++t) {
      const float distance = square - 2 * own[t];
      chosen[t] += (distance < least[t] ? 1.0F : 0.0F) * (static_cast<float>(k) - chosen[t]);
      least[t] = std::min(least[t], distance);
    }
  }
  Matrix sums(words.rows(), words.columns());
  std::vector<double> counts(words.rows());
  double distortion = 0;
  for (size_t t = 0; t < rows.rows(); ++t) {
    const size_t k = codebook.nearest[t] = static_cast<size_t>(chosen[t]);
    add_scaled(sums.row(k), rows.row(t), 1);
    ++counts[k];
    distortion += least[t];
  }
  for (size_t k = 0; k < words.rows(); ++k) {
    if (counts[k] == 0) continue;
    scale(sums.row(k), 1 / counts[k]);
    std::ranges::copy(sums.row(k), words.row(k).begin());
  }
  return distortion;
}

// Each new word starts a step toward the farthest of the old word's rows, and the old one a step away.
void split(const Matrix& rows, Codebook& codebook, size_t size) {
  constexpr double kStep = 0.01;
  const size_t count = std::min(codebook.words.rows(), size - codebook.words.rows());
  Matrix steps(codebook.words.rows(), rows.columns());
  std::vector<double> farthest(steps.rows());
  std::vector<float> gap(rows.columns());
  for (size_t t = 0; t < rows.rows(); ++t) {
    const size_t k = codebook.nearest[t];
    std::ranges::transform(rows.row(t), codebook.words.row(k), gap.begin(), std::minus());
    if (const double distance = dot(gap, gap); distance > farthest[k]) {
      farthest[k] = distance;
      std::ranges::copy(gap, steps.row(k).begin());
    }
  }
  for (size_t k = 0; k < count; ++k) {
    std::ranges::copy(codebook.words.row(k), gap.begin());
    add_scaled(gap, steps.row(k), kStep);
    add_scaled(codebook.words.row(k), steps.row(k), -kStep);
    codebook.words.append(gap);
  }
}

}  // namespace

Codebook fit_codebook(const Matrix& rows, size_t size) {
  constexpr int kMostRefinements = 20;
  constexpr double kLeastGain = 0.005;
  const double squares = dot(rows.values(), rows.values());
  Codebook codebook{{rows.columns(), column_means(rows)}, std::vector<size_t>(rows.rows())};
  while (codebook.words.rows() < size) {
    split(rows, codebook, size);
    double last = std::numeric_limits<double>::max();
    for (int round = 0; round < kMostRefinements; ++round) {
      const double distortion = squares + refine(rows, codebook);
      if (std::exchange(last, distortion) - distortion <= kLeastGain * distortion) break;
    }
  }
  return codebook;
}

}  // namespace earmark
