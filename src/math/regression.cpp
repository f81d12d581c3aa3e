#include "math/regression.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

#include "math/statistics.h"

namespace earmark {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

Eigen::Map<const Eigen::VectorXf> as_vector(std::span<const float> values) {
  return {values.data(), std::ssize(values)};
}

struct Problem {
  const Matrix& examples;
  const LossOf& loss;
  VectorXd prior;
  double ridge;

  Loss loss_at(const VectorXd& weights, size_t example) const {
    return loss(example, as_vector(examples.row(example)).cast<double>().dot(weights));
  }

  double value(const VectorXd& weights) const {
    double sum = ridge / 2 * (weights - prior).squaredNorm();
    for (size_t i = 0; i < examples.rows(); ++i) sum += loss_at(weights, i).value;
    return sum;
  }

  VectorXd newton_step(const VectorXd& weights) const {
    constexpr size_t kBlock = 1024;
    const size_t size = examples.columns();
    VectorXd gradient = ridge * (weights - prior);
    Eigen::MatrixXd hessian = ridge * Eigen::MatrixXd::Identity(weights.size(), weights.size());
    Matrix scaled(size, kBlock);
    for (size_t first = 0; first < examples.rows(); first += kBlock) {
      std::ranges::fill(scaled.values(), 0);
      for (size_t i = first; i < std::min(examples.rows(), first + kBlock); ++i) {
        const Loss at = loss_at(weights, i);
        gradient += at.slope * as_vector(examples.row(i)).cast<double>();
        // Smaller ones add nothing, and their squares are slow denormals.
        if (at.curvature < 1e-20) continue;
        const auto root = static_cast<float>(std::sqrt(at.curvature));
        for (size_t c = 0; c < size; ++c) scaled.row(c)[i - first] = root * examples.row(i)[c];
      }
      hessian.reshaped() += as_vector(row_products(scaled, scaled).values()).cast<double>();
    }
    // Covers the rounding of the products when columns depend on each other.
    hessian.diagonal() *= 1 + 1e-6;
    return hessian.ldlt().solve(-gradient);
  }
};

}  // namespace

std::vector<float> fit_linear(const Matrix& examples, const LossOf& loss, std::span<const float> prior, double ridge) {
  constexpr int kMostSteps = 60;
  constexpr int kMostHalvings = 30;
  const Problem problem{examples, loss, as_vector(prior).cast<double>(), ridge};
  VectorXd weights = problem.prior;
  double value = problem.value(weights);
  for (int steps = 0; steps < kMostSteps; ++steps) {
    VectorXd step = problem.newton_step(weights);
    double next = problem.value(weights + step);
    for (int halvings = 0; !(next <= value) && halvings < kMostHalvings; ++halvings)
      next = problem.value(weights + (step /= 2));
    if (!(next <= value)) break;
    weights += step;
    if (std::exchange(value, next) - next < 1e-7 * std::abs(next)) break;
  }
  return {weights.begin(), weights.end()};
}

Loss square_loss(double prediction, double value, double weight) {
  return {weight * (prediction - value) * (prediction - value) / 2, weight * (prediction - value), weight};
}

Loss logistic_loss(double prediction, bool positive, double weight) {
  const double probability = logistic(prediction);
  return {weight * softplus(positive ? -prediction : prediction), weight * (probability - (positive ? 1 : 0)),
          weight * probability * (1 - probability)};
}

Loss quantile_loss(double prediction, double value, double share_above, double softness, double weight) {
  const double excess = (value - prediction) / softness;
  const double above = logistic(excess);
  return {weight * softness * (softplus(excess) - share_above * excess), weight * (share_above - above),
          weight * above * (1 - above) / softness};
}

}  // namespace earmark
