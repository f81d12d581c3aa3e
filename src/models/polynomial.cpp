#include "models/polynomial.h"

#include <algorithm>

#include "math/factorizations.h"

namespace earmark {

std::vector<float> monomial_sums(const Matrix& frames) {
  // With a 1 in front of the frame, the products of three values hold the lower degrees too.
  constexpr size_t kBlock = 256;
  const size_t size = frames.columns() + 1;
  Matrix values(kBlock, size);
  Matrix pairs(kBlock, packed_size(size));
  Matrix triples(size, pairs.columns());
  for (size_t first = 0; first < frames.rows(); first += kBlock) {
    const size_t count = std::min(kBlock, frames.rows() - first);
    for (size_t t = 0; t < count; ++t) {
      const std::span<float> row = values.row(t);
      row[0] = 1;
      std::ranges::copy(frames.row(first + t), row.begin() + 1);
      for (size_t j = 0; j < size; ++j) {
        std::ranges::transform(row.first(j + 1), &pairs.row(t)[packed_size(j)],
                               [factor = row[j]](float value) { return factor * value; });
      }
    }
    multiply(Operand(values).row_range(0, count).transposed(), Operand(pairs).row_range(0, count),
             triples.values().data(), triples.columns(), 1);
  }
  std::vector<float> sums;
  for (size_t i = 0; i < size; ++i)
    sums.insert(sums.end(), triples.row(i).data(), triples.row(i).data() + packed_size(i + 1));
  return sums;
}

}  // namespace earmark
