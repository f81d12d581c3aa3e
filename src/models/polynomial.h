#pragma once

#include <cstddef>
#include <vector>

#include "math/matrix.h"

namespace earmark {

constexpr size_t monomials_of(size_t dimensions) { return (dimensions + 1) * (dimensions + 2) * (dimensions + 3) / 6; }

// The sum over frames of every monomial of degree 0 to 3, for the GLDS kernel (Campbell, 2002). The first is the count.
std::vector<float> monomial_sums(const Matrix& frames);

}  // namespace earmark
