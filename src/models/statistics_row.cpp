#include "models/statistics_row.h"

#include <cmath>

namespace earmark {

void StatisticsLayout::shift(std::span<float> row, std::span<const float> offsets) const {
  for (size_t c = 0; c < mixtures; ++c) add_scaled(sums_of(row, c), offsets.subspan(c * dimensions), -row[c]);
}

std::vector<float> StatisticsLayout::map_offsets(std::span<const float> row, double relevance) const {
  std::vector<float> offsets(supervector());
  for (size_t c = 0; c < mixtures; ++c) {
    add_scaled(std::span(offsets).subspan(c * dimensions, dimensions), sums_of(row, c), 1 / (row[c] + relevance));
  }
  return offsets;
}

std::vector<float> statistics_row(const Matrix& frames, const Alignment& alignment, const Matrix& means,
                                  const Matrix& scales) {
  const StatisticsLayout layout{means.rows(), means.columns()};
  const Matrix sums = alignment.sums(frames, layout.mixtures, false);
  std::vector<float> row(layout.size());
  for (size_t c = 0; c < layout.mixtures; ++c) {
    const float count = row[c] = sums.row(c)[0];
    const std::span<float> own = layout.sums_of(std::span(row), c);
    for (size_t d = 0; d < own.size(); ++d) own[d] = (sums.row(c)[1 + d] - count * means.row(c)[d]) * scales.row(c)[d];
  }
  return row;
}

Matrix inverse_deviations(const Gmm& gmm) {
  Matrix scales = gmm.variances;
  for (float& value : scales.values()) value = 1 / std::sqrt(value);
  return scales;
}

}  // namespace earmark
