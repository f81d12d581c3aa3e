#include "scoring/metrics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scoring/metrics_roc.h"

namespace earmark {
namespace {

struct Rates {
  double miss = 0;
  double false_alarm = 1;

  double gap() const { return miss - false_alarm; }
};

Rates rates_at(const Roc& roc, const RocPoint& point) { return {roc.miss_rate(point), roc.false_alarm_rate(point)}; }

// Where the lines between the points cross the diagonal.
double equal_error_rate(const Roc& roc) {
  const auto past =
      std::ranges::partition_point(roc.points, [&](const RocPoint& point) { return rates_at(roc, point).gap() < 0; });
  const Rates below = rates_at(roc, past[-1]);
  const Rates above = rates_at(roc, *past);
  return below.miss + (above.miss - below.miss) * below.gap() / (below.gap() - above.gap());
}

// Pool adjacent violators: each edge that remains has a greater share of targets than the one before it.
Roc convex_hull(const Roc& roc) {
  std::vector<RocPoint> hull;
  const auto violates = [&](const RocPoint& next) {
    const RocPoint& last = hull.back();
    const RocPoint& before = hull[hull.size() - 2];
    return (last.misses - before.misses) * (last.false_alarms - next.false_alarms) >=
           (next.misses - last.misses) * (before.false_alarms - last.false_alarms);
  };
  for (const RocPoint& point : roc.points) {
    if (!hull.empty() && point.misses == hull.back().misses && point.false_alarms == hull.back().false_alarms) continue;
    while (hull.size() >= 2 && violates(point)) hull.pop_back();
    hull.push_back(point);
  }
  return {std::move(hull)};
}

const RocPoint& first_within(const Roc& roc, double false_accept) {
  return *std::ranges::partition_point(roc.points, [&](const RocPoint& point) {
    return point.false_alarms > most_false_alarms(false_accept, roc.points.front().false_alarms);
  });
}

}  // namespace

double Costs::bayes_threshold() const { return std::log(false_alarm * (1 - target_prior) / (miss * target_prior)); }

double Costs::of(double miss_rate, double false_alarm_rate) const {
  const double of_miss = miss * target_prior;
  const double of_false_alarm = false_alarm * (1 - target_prior);
  return (of_miss * miss_rate + of_false_alarm * false_alarm_rate) / std::min(of_miss, of_false_alarm);
}

std::vector<Costs> usual_costs() { return {{"sre08", 0.01, 10, 1}, {"p0.01", 0.01}, {"p0.05", 0.05}}; }

const RocPoint& Roc::at(double threshold) const {
  return *std::ranges::lower_bound(points, threshold, {}, &RocPoint::threshold);
}

RocMeasures measure_roc(const Roc& roc, const DetectionOptions& options) {
  const Roc hull = convex_hull(roc);
  RocMeasures measures{.eer_interpolated = equal_error_rate(roc),
                       .eer_rocch = equal_error_rate(hull),
                       .miss_at_false_accept = roc.miss_rate(first_within(roc, options.false_accept))};
  for (size_t i = 1; i < roc.points.size(); ++i) {
    const Rates from = rates_at(roc, roc.points[i - 1]);
    const Rates to = rates_at(roc, roc.points[i]);
    measures.auc += (to.miss - from.miss) * (1 - (from.false_alarm + to.false_alarm) / 2);
  }
  for (size_t i = 1; i < hull.points.size(); ++i) {
    const double targets = (hull.points[i].misses - hull.points[i - 1].misses) / roc.points.back().misses;
    const double nontargets =
        (hull.points[i - 1].false_alarms - hull.points[i].false_alarms) / roc.points.front().false_alarms;
    for (const double share : {targets, nontargets}) {
      if (share > 0) measures.min_cllr += share * std::log2((targets + nontargets) / share) / 2;
    }
  }
  for (const Costs& costs : options.costs) {
    const auto cost = [&](const RocPoint& point) {
      return costs.of(roc.miss_rate(point), roc.false_alarm_rate(point));
    };
    measures.min_dcf.push_back(cost(std::ranges::min(hull.points, {}, cost)));
    measures.actual_dcf.push_back(cost(roc.at(costs.bayes_threshold())));
  }
  return measures;
}

Detection measure_detection(const std::vector<double>& targets, const std::vector<double>& nontargets,
                            const DetectionOptions& options) {
  TracedRoc traced = trace_roc(targets, nontargets, options);
  Detection detection{measure_roc(traced.roc, options), targets.size(), nontargets.size(), traced.distinct_scores};
  detection.cllr =
      (traced.target_loss / targets.size() + traced.nontarget_loss / nontargets.size()) / 2 / std::numbers::ln2;
  detection.roc = std::move(traced.roc);
  detection.at_false_accept = first_within(detection.roc, options.false_accept);

  // In whole numbers, so that rounding breaks no tie. The last point is no observed score.
  const auto gap = [&](const RocPoint& point) {
    return point.misses * nontargets.size() - point.false_alarms * targets.size();
  };
  const std::vector<RocPoint>& points = detection.roc.points;
  auto closest = std::ranges::partition_point(points, [&](const RocPoint& point) { return gap(point) < 0; });
  if (closest + 1 == points.end() || -gap(closest[-1]) < gap(*closest)) --closest;
  detection.eer_threshold = closest->threshold;
  detection.misses = static_cast<size_t>(closest->misses);
  detection.false_alarms = static_cast<size_t>(closest->false_alarms);
  return detection;
}

}  // namespace earmark
