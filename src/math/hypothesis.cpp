#include "math/hypothesis.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

#include "math/conjugate_gradient.h"
#include "math/distributions.h"
#include "math/scan_kernels.h"

namespace earmark {
namespace {

// Each value that is a number, with its place, in rising order.
std::vector<std::pair<double, size_t>> in_order(std::span<const double> values) {
  std::vector<std::pair<double, size_t>> order;
  order.reserve(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) order.emplace_back(values[i], i);
  }
  std::ranges::sort(order, {}, &std::pair<double, size_t>::first);
  return order;
}

struct Squares {
  double between = 0;
  double within = 0;
  size_t samples = 0;
  size_t values = 0;
};

Squares squares_of(const Samples& samples) {
  Squares squares;
  double total = 0;
  for (const auto& sample : samples) {
    total += std::reduce(sample.begin(), sample.end());
    squares.values += sample.size();
  }
  for (const auto& sample : samples) {
    if (sample.empty()) continue;
    const double mean = mean_of(sample);
    ++squares.samples;
    squares.between += sample.size() * std::pow(mean - total / squares.values, 2);
    // Rounding must not lend a constant sample a variance.
    if (std::ranges::count(sample, sample[0]) == std::ssize(sample)) continue;
    for (const double value : sample) squares.within += (value - mean) * (value - mean);
  }
  return squares;
}

TestResult chi_square_test(double statistic, size_t df) {
  return {.statistic = statistic, .df = df, .p = chi_square_tail(statistic, df)};
}

// Whether every two treatments meet equally often. Comparing one product with random numbers, in arithmetic that wraps,
// is as good as comparing the matrices.
bool meet_equally(const std::vector<DesignBlock>& blocks, const std::vector<size_t>& replications, size_t meetings) {
  std::mt19937_64 engine(1);
  std::vector<uint64_t> probe(replications.size());
  for (size_t i = 0; i < probe.size(); ++i) probe[i] = replications[i] > 0 ? engine() : 0;
  std::vector<uint64_t> product(probe.size());
  for (const DesignBlock& block : blocks) {
    uint64_t sum = 0;
    for (const uint32_t i : block.treatments) sum += probe[i];
    for (const uint32_t i : block.treatments) product[i] += sum - probe[i];
  }
  const uint64_t total = std::reduce(probe.begin(), probe.end());
  for (size_t i = 0; i < probe.size(); ++i) {
    if (replications[i] > 0 && product[i] != meetings * (total - probe[i])) return false;
  }
  return true;
}

}  // namespace

double to_twelve_decimals(double value) { return std::abs(value) < 1e4 ? std::nearbyint(value * 1e12) / 1e12 : value; }

double mean_of(std::span<const double> values) {
  return values.empty() ? NAN : std::reduce(values.begin(), values.end()) / values.size();
}

double sorted_quantile(std::span<const double> sorted, double fraction) {
  const double place = fraction * (sorted.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - below);
}

std::vector<double> mid_ranks(std::span<const double> values) {
  const auto order = in_order(values);
  std::vector<double> ranks(values.size());
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && order[end].first == order[first].first) ++end;
    for (size_t i = first; i < end; ++i) ranks[order[i].second] = (first + 1 + end) / 2.0;
  }
  return ranks;
}

std::optional<double> spearman(std::span<const double> a, std::span<const double> b) {
  std::vector<double> x;
  std::vector<double> y;
  for (size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i]) || std::isnan(b[i])) continue;
    x.push_back(to_twelve_decimals(a[i]));
    y.push_back(to_twelve_decimals(b[i]));
  }
  x = mid_ranks(x);
  y = mid_ranks(y);
  const double middle = (x.size() + 1) / 2.0;
  const auto products = [&](const std::vector<double>& u, const std::vector<double>& v) {
    double sum = 0;
    for (size_t i = 0; i < u.size(); ++i) sum += (u[i] - middle) * (v[i] - middle);
    return sum;
  };
  const double norm = std::sqrt(products(x, x) * products(y, y));
  if (x.size() < 3 || norm == 0) return std::nullopt;
  return products(x, y) / norm;
}

std::optional<TestResult> f_test(const Samples& samples) {
  const Squares squares = squares_of(samples);
  if (squares.samples < 2 || !(squares.within > 0)) return std::nullopt;
  TestResult test{.df = squares.samples - 1, .df_within = squares.values - squares.samples};
  test.statistic = squares.between / test.df / (squares.within / test.df_within);
  test.p = f_tail(test.statistic, test.df, test.df_within);
  return test;
}

std::optional<TestResult> brown_forsythe(Samples samples) {
  for (auto& sample : samples) {
    if (sample.size() < 2) sample.clear();
    if (sample.empty()) continue;
    kernels::sort(sample);
    const double median = sorted_quantile(sample, 0.5);
    for (double& value : sample) value = std::abs(value - median);
  }
  return f_test(samples);
}

RankTest kruskal_wallis(const Samples& samples, size_t least_size) {
  std::vector<double> pooled;
  for (const auto& sample : samples) {
    if (sample.size() >= least_size) pooled.insert(pooled.end(), sample.begin(), sample.end());
  }
  pooled = mid_ranks(pooled);
  RankTest result;
  Samples ranks;
  auto next = pooled.begin();
  for (const auto& sample : samples) {
    const auto count = static_cast<ptrdiff_t>(sample.size() >= least_size ? sample.size() : 0);
    result.standing.push_back(mean_of(ranks.emplace_back(next, next + count)));
    next += count;
  }
  if (const Squares squares = squares_of(ranks); squares.samples >= 2 && squares.between + squares.within > 0) {
    result.test = chi_square_test((squares.values - 1) * squares.between / (squares.between + squares.within),
                                  squares.samples - 1);
  }
  return result;
}

std::vector<uint32_t> connected_components(const std::vector<DesignBlock>& blocks, size_t treatments) {
  std::vector<uint32_t> parents(treatments);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](uint32_t i) {
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
  };
  for (const DesignBlock& block : blocks) {
    for (const uint32_t treatment : block.treatments) {
      const uint32_t a = root(treatment);
      const uint32_t b = root(block.treatments[0]);
      parents[std::max(a, b)] = std::min(a, b);
    }
  }
  for (uint32_t i = 0; i < treatments; ++i) parents[i] = root(i);
  return parents;
}

RankTest skillings_mack(const std::vector<DesignBlock>& blocks, size_t treatments) {
  std::vector<double> sums(treatments);
  std::vector<double> variances(treatments);
  for (const DesignBlock& block : blocks) {
    const std::vector<double> ranks = mid_ranks(block.values);
    const double size = ranks.size();
    for (size_t i = 0; i < ranks.size(); ++i) {
      sums[block.treatments[i]] += std::sqrt(12 / (size + 1)) * (ranks[i] - (size + 1) / 2);
      variances[block.treatments[i]] += size - 1;
    }
  }
  RankTest result;
  std::vector<double> scales(treatments);
  std::vector<double> standardized(treatments);
  const std::vector<uint32_t> components = connected_components(blocks, treatments);
  size_t df = 0;
  for (size_t i = 0; i < treatments; ++i) {
    scales[i] = variances[i] > 0 ? 1 / std::sqrt(variances[i]) : 0;
    standardized[i] = sums[i] * scales[i];
    result.standing.push_back(variances[i] > 0 ? sums[i] / std::sqrt(variances[i]) : NAN);
    df += components[i] != i ? 1 : 0;
  }
  if (df == 0) return result;

  // The sums' correlation matrix is never formed: with 10,000 treatments it would take 800 MB.
  const auto multiply = [&](const std::vector<double>& x, std::vector<double>& out) {
    std::ranges::fill(out, 0);
    for (const DesignBlock& block : blocks) {
      double total = 0;
      for (const uint32_t i : block.treatments) total += x[i] * scales[i];
      for (const uint32_t i : block.treatments) out[i] += scales[i] * (block.values.size() * x[i] * scales[i] - total);
    }
  };
  const std::vector<double> solved = conjugate_gradient(multiply, standardized, 1e-9, 10 * treatments);
  result.test = chi_square_test(std::transform_reduce(solved.begin(), solved.end(), standardized.begin(), 0.0), df);
  return result;
}

std::optional<TestResult> durbin(const std::vector<DesignBlock>& blocks, size_t treatments) {
  std::vector<size_t> replications(treatments);
  size_t size = 0;
  for (const DesignBlock& block : blocks) {
    if (block.values.empty()) continue;
    size = block.values.size();
    for (const uint32_t i : block.treatments) ++replications[i];
  }
  const auto uneven = [&](const DesignBlock& block) { return !block.values.empty() && block.values.size() != size; };
  if (size < 2 || std::ranges::any_of(blocks, uneven)) return std::nullopt;
  const size_t each = std::ranges::max(replications);
  const size_t present = treatments - std::ranges::count(replications, 0);
  if (std::cmp_not_equal(std::ranges::count(replications, each), present) ||
      !meet_equally(blocks, replications, each * (size - 1) / (present - 1))) {
    return std::nullopt;
  }
  std::vector<double> sums(treatments);
  double squares = 0;
  for (const DesignBlock& block : blocks) {
    const std::vector<double> ranks = mid_ranks(block.values);
    for (size_t i = 0; i < ranks.size(); ++i) {
      const double centered = ranks[i] - (size + 1) / 2.0;
      sums[block.treatments[i]] += centered;
      squares += centered * centered;
    }
  }
  if (squares == 0) return std::nullopt;
  return chi_square_test((present - 1) * std::transform_reduce(sums.begin(), sums.end(), sums.begin(), 0.0) / squares,
                         present - 1);
}

std::vector<double> false_discovery_rates(std::span<const double> p_values) {
  const auto order = in_order(p_values);
  std::vector<double> rates(p_values.begin(), p_values.end());
  double least = 1;
  for (size_t rank = order.size(); rank > 0; --rank) {
    least = std::min(least, order[rank - 1].first * order.size() / rank);
    rates[order[rank - 1].second] = least;
  }
  return rates;
}

}  // namespace earmark
