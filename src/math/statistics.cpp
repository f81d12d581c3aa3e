#include "math/statistics.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

namespace earmark {

using std::numbers::sqrt2;

double normal_density(double z) { return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / sqrt2; }

double normal_cdf(double z) { return std::erfc(-z / sqrt2) / 2; }

double normal_upper_quantile(double probability) { return sqrt2 * boost::math::erfc_inv(2 * probability); }

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

double softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

float quantile(std::vector<float> values, double fraction) {
  const auto at = values.begin() + std::lround(fraction * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

Moments moments(std::span<const float> values) {
  if (values.empty()) return {};
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const float value : values) mean += value;
  mean /= count;
  double squares = 0;
  for (const float value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / count)};
}

double correlation(std::span<const float> a, std::span<const float> b) {
  const Moments of_a = moments(a);
  const Moments of_b = moments(b);
  double products = 0;
  for (size_t i = 0; i < a.size(); ++i) products += (a[i] - of_a.mean) * (b[i] - of_b.mean);
  const double norm = of_a.deviation * of_b.deviation * static_cast<double>(a.size());
  return norm > 0 ? products / norm : 0;
}

double ramp(double x, double from, double to) { return std::clamp((x - from) / (to - from), 0.0, 1.0); }

}  // namespace earmark
