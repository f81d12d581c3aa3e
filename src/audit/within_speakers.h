#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace earmark {

// Least squares with an intercept for each speaker, on sums of products that speakers add up. The `leading` columns
// have their products with every column, and the rest only their squares, so that many rival regressors cost little.
struct WithinSpeakers {
  size_t leading;
  size_t columns;

  size_t size() const { return (leading + 1) * columns; }
  size_t product(size_t leading_column, size_t column) const { return leading_column * columns + column; }
  size_t square(size_t column) const { return leading * columns + column; }

  // `rows` are one speaker's, one after another.
  void add(std::vector<double> rows, std::span<double> sums) const;

  // Regresses every column on these leading ones. Their products then hold the coefficients, and the other sums are
  // those of the residuals. What is left of a column that they explain but for rounding becomes zero.
  void regress_on(std::span<const size_t> regressors, std::span<double> sums) const;

  // Of `outcome` on `column`, or NaN if nothing is left of that.
  double coefficient(std::span<const double> sums, size_t outcome, size_t column) const;
};

}  // namespace earmark
