#include "models/sparse_scatter.h"

#include <algorithm>

namespace earmark {

SparseScatter::SparseScatter(std::span<const SparseVector> rows, std::span<const uint32_t> groups, size_t dimensions)
    : within(dimensions), total(dimensions) {
  std::vector<double> sums(dimensions);
  std::vector<double> squares(dimensions);
  std::vector<double> squares_of_means(dimensions);
  SparseSum group;
  for (size_t first = 0, i = 0; i < rows.size(); ++i) {
    group.add(rows[i], 1);
    for (size_t n = 0; n < rows[i].size(); ++n) squares[rows[i].indexes[n]] += rows[i].values[n] * rows[i].values[n];
    if (i + 1 < rows.size() && groups[i + 1] == groups[i]) continue;
    const auto count = static_cast<double>(i + 1 - first);
    SparseVector& mean = group_means.emplace_back(group.take());
    scale(mean.values, 1 / count);
    for (size_t n = 0; n < mean.size(); ++n) {
      sums[mean.indexes[n]] += count * mean.values[n];
      squares_of_means[mean.indexes[n]] += count * mean.values[n] * mean.values[n];
    }
    first = i + 1;
  }
  const auto count = static_cast<double>(rows.size());
  const auto freedom = static_cast<double>(rows.size() - group_means.size());
  for (size_t d = 0; d < dimensions; ++d) {
    within[d] = freedom == 0 ? 0 : static_cast<float>(std::max(0.0, squares[d] - squares_of_means[d]) / freedom);
    total[d] = static_cast<float>(std::max(0.0, squares[d] - sums[d] * sums[d] / count) / count);
  }
}

}  // namespace earmark
