#include "audit/within_speakers.h"

#include <algorithm>
#include <cmath>

namespace earmark {

void WithinSpeakers::add(std::vector<double> rows, std::span<double> sums) const {
  const size_t count = rows.size() / columns;
  for (size_t column = 0; column < columns && count > 0; ++column) {
    // From the first value, so that a constant column comes out as exactly zero.
    const double first = rows[column];
    double sum = 0;
    for (size_t i = column; i < rows.size(); i += columns) sum += rows[i] -= first;
    for (size_t i = column; i < rows.size(); i += columns) rows[i] -= sum / static_cast<double>(count);
  }
  for (size_t i = 0; i < count; ++i) {
    const auto row = std::span(rows).subspan(i * columns, columns);
    for (size_t a = 0; a < leading; ++a) {
      for (size_t b = 0; b < columns; ++b) sums[product(a, b)] += row[a] * row[b];
    }
    for (size_t b = 0; b < columns; ++b) sums[square(b)] += row[b] * row[b];
  }
}

void WithinSpeakers::regress_on(std::span<const size_t> regressors, std::span<double> sums) const {
  constexpr double kRounding = 1e-9;
  const auto squares = sums.subspan(square(0), columns);
  const std::vector<double> at_first(squares.begin(), squares.end());
  for (const size_t pivot : regressors) {
    const auto own = sums.subspan(product(pivot, 0), columns);
    const double spread = squares[pivot];
    if (spread == 0) {
      std::ranges::fill(own, 0);
      continue;
    }
    for (size_t b = 0; b < columns; ++b) {
      squares[b] -= own[b] * own[b] / spread;
      if (squares[b] <= kRounding * (at_first[b] + kRounding)) squares[b] = 0;
      own[b] /= spread;
    }
    for (size_t a = 0; a < leading; ++a) {
      const double shared = a == pivot ? 0 : sums[product(a, pivot)];
      for (size_t b = 0; b < columns; ++b) sums[product(a, b)] -= shared * own[b];
    }
  }
}

double WithinSpeakers::coefficient(std::span<const double> sums, size_t outcome, size_t column) const {
  return sums[square(column)] > 0 ? sums[product(outcome, column)] / sums[square(column)] : NAN;
}

}  // namespace earmark
