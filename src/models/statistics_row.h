#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "models/gmm.h"

namespace earmark {

// A recording's Baum-Welch statistics as one row: each mixture's count of frames, then each one's sum of them, taken
// from its mean and in units of its deviations. The rows of several recordings add up.
struct StatisticsLayout {
  size_t mixtures = 0;
  size_t dimensions = 0;

  static StatisticsLayout of(const Gmm& gmm) { return {gmm.mixtures(), gmm.dimensions()}; }

  size_t supervector() const { return mixtures * dimensions; }
  size_t size() const { return mixtures + supervector(); }

  Operand counts(const Matrix& rows) const { return Operand(rows).column_range(0, mixtures); }
  Operand sums(const Matrix& rows) const { return Operand(rows).column_range(mixtures, supervector()); }

  template <typename Row>
  Row sums_of(Row row, size_t mixture) const {
    return row.subspan(mixtures + mixture * dimensions, dimensions);
  }

  // As if the means had been moved by `offsets` beforehand.
  void shift(std::span<float> row, std::span<const float> offsets) const;

  // How far MAP adaptation moves each mean.
  std::vector<float> map_offsets(std::span<const float> row, double relevance) const;
};

// `scales` holds 1 over each deviation.
std::vector<float> statistics_row(const Matrix& frames, const Alignment& alignment, const Matrix& means,
                                  const Matrix& scales);

Matrix inverse_deviations(const Gmm& gmm);

}  // namespace earmark
