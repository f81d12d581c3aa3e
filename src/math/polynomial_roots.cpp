#include "math/polynomial_roots.h"

#include <algorithm>
#include <cmath>

namespace earmark {
namespace {

using Complex = std::complex<double>;

// The library's own guard against overflow and NaN at many times the cost.
Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

double square_of(Complex a) { return a.real() * a.real() + a.imag() * a.imag(); }

Complex root_of(Complex a) {
  const double size = std::sqrt(square_of(a));
  return {std::sqrt(std::max(0.0, size + a.real()) / 2),
          std::copysign(std::sqrt(std::max(0.0, size - a.real()) / 2), a.imag())};
}

Complex one_root(std::span<const double> coefficients, Complex at) {
  constexpr int kMostSteps = 60;
  const auto degree = static_cast<double>(coefficients.size() - 1);
  for (int steps = 1; steps <= kMostSteps; ++steps) {
    Complex value = coefficients[0];
    Complex slope = 0;
    Complex half_curvature = 0;
    for (const double coefficient : coefficients.subspan(1)) {
      half_curvature = times(half_curvature, at) + slope;
      slope = times(slope, at) + value;
      value = times(value, at) + coefficient;
    }
    const Complex spread =
        root_of((degree - 1) * ((degree - 1) * times(slope, slope) - 2 * degree * times(value, half_curvature)));
    const Complex divisor = square_of(slope + spread) > square_of(slope - spread) ? slope + spread : slope - spread;
    const Complex step = times(value, std::conj(divisor)) * (degree / (square_of(divisor) + 1e-300));
    // A half step now and then breaks a cycle.
    at -= steps % 10 == 0 ? step / 2.0 : step;
    // The next error is about the cube of this one.
    if (square_of(step) < 1e-8) break;
  }
  return at;
}

}  // namespace

void upper_roots(std::span<double> coefficients, std::vector<Complex>& roots) {
  constexpr double kRealWithin = 1e-5;
  roots.clear();
  while (coefficients.size() > 2) {
    const Complex root = one_root(coefficients, {0.3, 0.8});
    const bool real = std::abs(root.imag()) < kRealWithin;
    if (!real) roots.emplace_back(root.real(), std::abs(root.imag()));
    // Divides by x - root, and by its conjugate's factor too.
    const double first = real ? root.real() : 2 * root.real();
    const double second = real ? 0 : -square_of(root);
    coefficients = coefficients.first(coefficients.size() - (real ? 1 : 2));
    for (size_t i = 1; i < coefficients.size(); ++i)
      coefficients[i] += first * coefficients[i - 1] + (i > 1 ? second * coefficients[i - 2] : 0);
  }
}

}  // namespace earmark
