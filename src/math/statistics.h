#pragma once

#include <span>
#include <vector>

namespace earmark {

double normal_density(double z);
double normal_cdf(double z);

// The z that a standard normal value exceeds with this probability.
double normal_upper_quantile(double probability);

double logistic(double x);

// log(1 + exp(x)), without overflow.
double softplus(double x);

// The value that `fraction` of `values` lie below. `values` is not empty.
float quantile(std::vector<float> values, double fraction);

struct Moments {
  double mean = 0;
  double deviation = 0;
};

Moments moments(std::span<const float> values);

// Pearson's; 0 when either side is constant.
double correlation(std::span<const float> a, std::span<const float> b);

// 0 at `from`, 1 at `to`, and held there beyond them.
double ramp(double x, double from, double to);

}  // namespace earmark
