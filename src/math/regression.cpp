#include "math/regression.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

namespace earmark {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

Eigen::Map<const Eigen::VectorXf> as_vector(std::span<const float> values) {
  return {values.data(), std::ssize(values)};
}

// The examples are kept by column, and the predictions from step to step, so that all but the loss is vectorized.
class Descent {
 public:
  Descent(const Matrix& examples, const LossOf& loss, std::span<const float> prior, double ridge)
      : by_column_(transpose(examples)),
        examples_(by_column_.values().data(), static_cast<Index>(examples.rows()), std::ssize(prior)),
        loss_(loss),
        prior_(as_vector(prior).cast<double>()),
        ridge_(ridge),
        weights_(VectorXd::Zero(prior_.size())),
        predictions_(VectorXd::Zero(examples_.rows())),
        slopes_(examples_.rows()),
        roots_(examples_.rows()) {}

  const VectorXd& weights() const { return weights_; }

  // What is to be minimized, after that step. `accept` and `newton_step` are about the last step that was tried.
  double try_step(const VectorXd& step) {
    step_ = step.cast<float>();
    change_.noalias() = examples_ * step_;
    double sum = ridge_ / 2 * (weights_ + step_.cast<double>() - prior_).squaredNorm();
    for (Index i = 0; i < change_.size(); ++i) {
      const Loss at = loss_(static_cast<size_t>(i), predictions_[i] + change_[i]);
      sum += at.value;
      // Smaller ones add nothing, and lead to slow denormals.
      slopes_[i] = std::abs(at.slope) < 1e-25 ? 0 : static_cast<float>(at.slope);
      roots_[i] = at.curvature < 1e-20 ? 0 : std::sqrt(static_cast<float>(at.curvature));
    }
    return sum;
  }

  void accept() {
    weights_ += step_.cast<double>();
    predictions_ += change_.cast<double>();
  }

  VectorXd newton_step() const {
    constexpr Index kBlock = 1024;
    const Index size = weights_.size();
    VectorXd gradient = ridge_ * (weights_ - prior_);
    Eigen::MatrixXd hessian = ridge_ * Eigen::MatrixXd::Identity(size, size);
    Matrix scaled(size, kBlock);
    Eigen::Map<Eigen::MatrixXf> scaled_columns(scaled.values().data(), kBlock, size);
    for (Index first = 0; first < examples_.rows(); first += kBlock) {
      const Index count = std::min(kBlock, examples_.rows() - first);
      for (Index c = 0; c < size; ++c) {
        const auto column = examples_.col(c).segment(first, count);
        gradient[c] += column.dot(slopes_.segment(first, count));
        scaled_columns.col(c).head(count) = column.cwiseProduct(roots_.segment(first, count));
      }
      scaled_columns.bottomRows(kBlock - count).setZero();
      hessian.reshaped() += as_vector(row_products(scaled, scaled).values()).cast<double>();
    }
    // Covers the rounding of the products when columns depend on each other.
    hessian.diagonal() *= 1 + 1e-6;
    return hessian.ldlt().solve(-gradient);
  }

 private:
  Matrix by_column_;
  Eigen::Map<const Eigen::MatrixXf> examples_;
  const LossOf& loss_;
  VectorXd prior_;
  double ridge_;
  VectorXd weights_;
  VectorXd predictions_;
  Eigen::VectorXf step_;
  Eigen::VectorXf change_;
  Eigen::VectorXf slopes_;
  Eigen::VectorXf roots_;  // of the curvatures
};

// softplus(x) with its derivatives, from one exponential.
Loss softplus_at(double x) {
  const double small = std::exp(-std::min(std::abs(x), 100.0));
  const double large = 1 / (1 + small);
  // log1p is several times slower, and this is good to eleven digits.
  const double bend = small < 1e-5 ? small * (1 - small / 2) : std::log(1 + small);
  return {std::max(x, 0.0) + bend, x > 0 ? large : small * large, small * large * large};
}

// Most of the way is found on every few examples, which leaves few steps to take on them all.
std::vector<float> first_guess(const Matrix& examples, const LossOf& loss, std::span<const float> prior, double ridge) {
  constexpr size_t kStride = 7;
  const size_t count = examples.rows() / kStride;
  if (count < std::max<size_t>(2000, 100 * prior.size())) return {prior.begin(), prior.end()};
  Matrix few(count, examples.columns());
  for (size_t i = 0; i < count; ++i) std::ranges::copy(examples.row(i * kStride), few.row(i).begin());
  return fit_linear(few, [&](size_t i, double at) { return loss(i * kStride, at); }, prior, ridge / kStride);
}

}  // namespace

std::vector<float> fit_linear(const Matrix& examples, const LossOf& loss, std::span<const float> prior, double ridge) {
  constexpr int kMostSteps = 60;
  constexpr int kMostHalvings = 30;
  const std::vector<float> guess = first_guess(examples, loss, prior, ridge);
  Descent descent(examples, loss, prior, ridge);
  const auto start_at = [&](std::span<const float> start) { return descent.try_step(as_vector(start).cast<double>()); };
  // The few examples may have missed a rare class.
  const double at_prior = start_at(prior);
  double value = std::ranges::equal(guess, prior) ? at_prior : start_at(guess);
  if (!(value <= at_prior)) value = start_at(prior);
  descent.accept();
  for (int steps = 0; steps < kMostSteps; ++steps) {
    VectorXd step = descent.newton_step();
    double next = descent.try_step(step);
    for (int halvings = 0; !(next <= value) && halvings < kMostHalvings; ++halvings) next = descent.try_step(step /= 2);
    if (!(next <= value)) break;
    descent.accept();
    if (std::exchange(value, next) - next < 1e-7 * std::abs(next)) break;
  }
  return {descent.weights().begin(), descent.weights().end()};
}

Loss square_loss(double prediction, double value, double weight) {
  return {weight * (prediction - value) * (prediction - value) / 2, weight * (prediction - value), weight};
}

Loss logistic_loss(double prediction, bool positive, double weight) {
  const double sign = positive ? -1 : 1;
  const Loss at = softplus_at(sign * prediction);
  return {weight * at.value, weight * sign * at.slope, weight * at.curvature};
}

Loss quantile_loss(double prediction, double value, double share_above, double softness, double weight) {
  const double excess = (value - prediction) / softness;
  const Loss at = softplus_at(excess);
  return {weight * softness * (at.value - share_above * excess), weight * (share_above - at.slope),
          weight * at.curvature / softness};
}

}  // namespace earmark
