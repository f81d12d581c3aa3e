#pragma once

#include <complex>
#include <span>
#include <vector>

namespace earmark {

// The roots above the real axis of a real polynomial, whose highest power comes first. By Laguerre's method, for roots
// that lie in the unit circle: several times quicker than the eigenvalues of the companion matrix. It spoils
// `coefficients`.
void upper_roots(std::span<double> coefficients, std::vector<std::complex<double>>& roots);

}  // namespace earmark
