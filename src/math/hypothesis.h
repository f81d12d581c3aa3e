#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// Classical tests. One that the data cannot support gives nothing.
namespace earmark {

using Samples = std::vector<std::vector<double>>;

struct TestResult {
  double statistic = 0;
  size_t df = 0;
  size_t df_within = 0;  // of an F-test
  double p = 1;
};

// So that sums which are equal but for the order of their terms tie.
double to_twelve_decimals(double value);

double mean_of(std::span<const double> values);

// Between neighbors it interpolates, as NumPy does. `sorted` is not empty.
double sorted_quantile(std::span<const double> sorted, double fraction);

// From 1; ties share their mean rank.
std::vector<double> mid_ranks(std::span<const double> values);

// Over the places where both are numbers, to twelve decimals.
std::optional<double> spearman(std::span<const double> a, std::span<const double> b);

// One-way analysis of variance. Empty samples do not count.
std::optional<TestResult> f_test(const Samples& samples);

// Whether the variances differ: the F-test on distances from each sample's median.
std::optional<TestResult> brown_forsythe(Samples samples);

struct RankTest {
  std::optional<TestResult> test;
  std::vector<double> standing;  // of each sample or treatment, rising with its values; NaN where it took no part
};

// Corrected for ties, on the samples of at least `least_size`. The standing is the mean rank.
RankTest kruskal_wallis(const Samples& samples, size_t least_size = 1);

// One block of a two-way design, with each treatment at most once.
struct DesignBlock {
  std::vector<uint32_t> treatments;
  std::vector<double> values;
};

// Mid-ranks with no correction for ties. The standing is the standardized rank sum.
RankTest skillings_mack(const std::vector<DesignBlock>& blocks, size_t treatments);

// Conover's T1. Only for a balanced incomplete block design.
std::optional<TestResult> durbin(const std::vector<DesignBlock>& blocks, size_t treatments);

// For each treatment, the least treatment that a chain of blocks joins it to.
std::vector<uint32_t> connected_components(const std::vector<DesignBlock>& blocks, size_t treatments);

// Benjamini and Hochberg's adjusted p-values. NaN stays NaN and does not count.
std::vector<double> false_discovery_rates(std::span<const double> p_values);

}  // namespace earmark
