#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

// A trial is accepted when its score is at least the threshold, so equal scores are never parted. Rates are fractions.
namespace earmark {

struct Costs {
  std::string name;
  double target_prior;
  double miss = 1;
  double false_alarm = 1;

  // Where a natural-log likelihood ratio costs least.
  double bayes_threshold() const;

  // Over the cost of the better constant answer.
  double of(double miss_rate, double false_alarm_rate) const;
};

// sre08, p0.01 and p0.05.
std::vector<Costs> usual_costs();

// The errors at one threshold. Resampling makes them weighted.
struct RocPoint {
  double threshold = 0;
  double misses = 0;
  double false_alarms = 0;
};

// Thresholds rise from one that accepts every trial to infinity. Points on a straight line may be left out.
struct Roc {
  std::vector<RocPoint> points;

  double miss_rate(const RocPoint& point) const { return point.misses / points.back().misses; }
  double false_alarm_rate(const RocPoint& point) const { return point.false_alarms / points.front().false_alarms; }

  // The first point from `threshold` up.
  const RocPoint& at(double threshold) const;
};

struct DetectionOptions {
  std::vector<Costs> costs = usual_costs();
  double false_accept = 0.001;
  std::vector<double> thresholds{};  // further places where the ROC has to be exact
  int threads = 1;
};

struct RocMeasures {
  double eer_interpolated = 0;  // on straight lines between the ROC's points
  double eer_rocch = 0;         // on its convex hull
  double min_cllr = 0;          // after the best monotonic recalibration
  double auc = 0;               // the chance that a target outscores a nontarget
  double miss_at_false_accept = 0;
  std::vector<double> min_dcf{};     // for each of the costs
  std::vector<double> actual_dcf{};  // of scores read as natural-log likelihood ratios
};

struct Detection : RocMeasures {
  size_t targets = 0;
  size_t nontargets = 0;
  size_t distinct_scores = 0;
  double eer_threshold = 0;  // the score at which the two rates are closest, and the errors there:
  size_t misses = 0;
  size_t false_alarms = 0;
  RocPoint at_false_accept{};  // the lowest threshold that keeps to the rate
  double cllr = 0;             // in bits, of scores read as natural-log likelihood ratios
  Roc roc{};
};

RocMeasures measure_roc(const Roc& roc, const DetectionOptions& options);

// Both are finite and not empty. Beyond them, it needs memory for about a quarter of their size.
Detection measure_detection(const std::vector<double>& targets, const std::vector<double>& nontargets,
                            const DetectionOptions& options = {});

}  // namespace earmark
