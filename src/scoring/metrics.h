#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

namespace earmark {

struct Costs {
  std::string_view name;
  double target_prior;
  double miss;
  double false_alarm;
};

constexpr std::array<Costs, 3> kUsualCosts = {{{"sre08", 0.01, 10, 1}, {"p0.01", 0.01, 1, 1}, {"p0.05", 0.05, 1, 1}}};

// A trial is accepted when its score is at least the threshold, so equal scores are never parted. Rates are fractions.
struct Detection {
  size_t targets = 0;
  size_t nontargets = 0;
  size_t distinct_scores = 0;
  double eer_interpolated = 0;  // on straight lines between the ROC's points
  double eer_rocch = 0;         // on its convex hull
  double eer_threshold = 0;     // the score at which the two rates are closest, and the errors there:
  size_t misses = 0;
  size_t false_alarms = 0;
  std::array<double, kUsualCosts.size()> min_dcf{};  // over the cost of the better constant answer
  double cllr = 0;                                   // in bits, of scores read as natural-log likelihood ratios
  double min_cllr = 0;                               // after the best monotonic recalibration
  double auc = 0;                                    // the chance that a target outscores a nontarget
};

// Both are finite and not empty.
Detection measure_detection(std::vector<double> targets, std::vector<double> nontargets);

}  // namespace earmark
