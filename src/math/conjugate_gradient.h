#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace earmark {

// The x with A x = b, where `multiply(x, out)` sets out to A x, and A is symmetric and positive semidefinite with b in
// its range. It stops when the residual has shrunk by `tolerance`.
template <typename Multiply>
std::vector<double> conjugate_gradient(Multiply multiply, std::vector<double> b, double tolerance, size_t most_steps) {
  const auto dot = [](const std::vector<double>& u, const std::vector<double>& v) {
    return std::transform_reduce(u.begin(), u.end(), v.begin(), 0.0);
  };
  std::vector<double>& residual = b;
  std::vector<double> x(b.size());
  std::vector<double> direction = residual;
  std::vector<double> image(b.size());
  double squares = dot(residual, residual);
  const double enough = squares * tolerance * tolerance;
  for (size_t step = 0; step < most_steps && squares > enough; ++step) {
    multiply(direction, image);
    const double curvature = dot(direction, image);
    if (!(curvature > 0)) break;
    const double length = squares / curvature;
    for (size_t i = 0; i < x.size(); ++i) {
      x[i] += length * direction[i];
      residual[i] -= length * image[i];
    }
    const double next = dot(residual, residual);
    for (size_t i = 0; i < x.size(); ++i) direction[i] = residual[i] + next / squares * direction[i];
    squares = next;
  }
  return x;
}

}  // namespace earmark
