#include "scoring/metrics.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <limits>
#include <numbers>

#include "math/statistics.h"

namespace earmark {
namespace {

struct Rates {
  double miss = 0;
  double false_alarm = 1;

  double gap() const { return miss - false_alarm; }
};

// Where the line between two points on either side of the diagonal crosses it.
double crossing(Rates below, Rates above) {
  return below.miss + (above.miss - below.miss) * below.gap() / (below.gap() - above.gap());
}

// Trials of neighboring scores.
struct Pool {
  double targets;
  double nontargets;
};

// Pool adjacent violators: the pools that remain are the edges of the ROC's convex hull.
void add_to_hull(std::vector<Pool>& hull, Pool pool) {
  while (!hull.empty() && hull.back().targets * pool.nontargets >= pool.targets * hull.back().nontargets) {
    pool = {pool.targets + hull.back().targets, pool.nontargets + hull.back().nontargets};
    hull.pop_back();
  }
  hull.push_back(pool);
}

void measure_on_hull(const std::vector<Pool>& hull, Detection& detection) {
  detection.min_dcf.fill(1);
  Rates rates;
  for (const Pool& pool : hull) {
    const double targets = pool.targets / static_cast<double>(detection.targets);
    const double nontargets = pool.nontargets / static_cast<double>(detection.nontargets);
    const Rates next{rates.miss + targets, std::max(0.0, rates.false_alarm - nontargets)};
    if (rates.gap() < 0 && next.gap() >= 0) detection.eer_rocch = crossing(rates, next);
    rates = next;
    for (size_t i = 0; i < kUsualCosts.size(); ++i) {
      const double miss = kUsualCosts[i].miss * kUsualCosts[i].target_prior;
      const double false_alarm = kUsualCosts[i].false_alarm * (1 - kUsualCosts[i].target_prior);
      const double cost = (miss * rates.miss + false_alarm * rates.false_alarm) / std::min(miss, false_alarm);
      detection.min_dcf[i] = std::min(detection.min_dcf[i], cost);
    }
    for (const double share : {targets, nontargets}) {
      if (share > 0) detection.min_cllr += share * std::log2((targets + nontargets) / share) / 2;
    }
  }
}

double mean_loss_in_bits(const std::vector<double>& scores, double sign) {
  double sum = 0;
  for (const double score : scores) sum += softplus(-sign * score);
  return sum / static_cast<double>(scores.size()) / std::numbers::ln2;
}

}  // namespace

Detection measure_detection(std::vector<double> targets, std::vector<double> nontargets) {
  boost::sort::pdqsort(targets.begin(), targets.end());
  boost::sort::pdqsort(nontargets.begin(), nontargets.end());
  Detection detection{.targets = targets.size(), .nontargets = nontargets.size()};
  detection.cllr = (mean_loss_in_bits(targets, 1) + mean_loss_in_bits(nontargets, -1)) / 2;

  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<Pool> hull;
  Rates rates;
  double closest = kInfinity;
  // The threshold rises through the distinct scores; t and n count the trials below it.
  for (size_t t = 0, n = 0; t < targets.size() || n < nontargets.size(); ++detection.distinct_scores) {
    const double score =
        std::min(t < targets.size() ? targets[t] : kInfinity, n < nontargets.size() ? nontargets[n] : kInfinity);
    if (std::abs(rates.gap()) <= closest) {
      closest = std::abs(rates.gap());
      detection.eer_threshold = score;
      detection.misses = t;
      detection.false_alarms = nontargets.size() - n;
    }
    Pool tied{0, 0};
    for (; t < targets.size() && targets[t] == score; ++t) ++tied.targets;
    for (; n < nontargets.size() && nontargets[n] == score; ++n) ++tied.nontargets;
    add_to_hull(hull, tied);
    const Rates next{static_cast<double>(t) / static_cast<double>(targets.size()),
                     static_cast<double>(nontargets.size() - n) / static_cast<double>(nontargets.size())};
    if (rates.gap() < 0 && next.gap() >= 0) detection.eer_interpolated = crossing(rates, next);
    detection.auc += (next.miss - rates.miss) * (1 - (rates.false_alarm + next.false_alarm) / 2);
    rates = next;
  }
  measure_on_hull(hull, detection);
  return detection;
}

}  // namespace earmark
