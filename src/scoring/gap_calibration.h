#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

// Likelihood ratios that allow for the years between two recordings. Two different people have no gap, so the targets
// of each gap are set against all the nontargets.
namespace earmark {

// The bands of years in which results are reported.
constexpr std::array<double, 6> kReportedGapEdges = {0, 2, 5, 10, 20, HUGE_VAL};
constexpr size_t kReportedGaps = kReportedGapEdges.size() - 1;

inline size_t reported_gap(double years) {
  return std::ranges::upper_bound(kReportedGapEdges, years) - kReportedGapEdges.begin() - 1;
}

struct GapCalibration {
  // (w[0] + w[1] years) llr + w[2] + w[3] years. With none, a ratio stays as it is.
  std::vector<float> weights{};
  float longest_years = 0;  // that the data vouch for; a longer gap is taken for this one

  // It rises with `llr`. An unknown gap, NaN, leaves that as it is.
  double operator()(double llr, double years) const;

  bool learned() const { return !weights.empty(); }

  // For one that comes from a file.
  bool well_formed() const;
};

struct GapTrial {
  float llr;
  float years;
  uint32_t speaker;
};

// By logistic regression. The targets are from different sessions. It learns nothing unless five speakers have a gap of
// a year or more, and goes no further than the gap that five have.
GapCalibration fit_gap_calibration(std::span<const GapTrial> targets, std::span<const float> nontarget_llrs);

// Cllr in bits, without and with the gap.
struct GapCost {
  double from = 0;
  double to = 0;
  size_t targets = 0;
  double cllr_without = 0;
  double cllr = 0;
};

// Trials that one calibration was fitted without.
struct GapFold {
  GapCalibration calibration;
  std::vector<GapTrial> targets;
  std::vector<float> nontarget_llrs;
};

// For each reported band that has targets. Each target is set against the nontargets of all folds, taken at its gap.
std::vector<GapCost> cost_by_gap(std::span<const GapFold> folds);

}  // namespace earmark
