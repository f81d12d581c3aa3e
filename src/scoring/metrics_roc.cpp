// The range of scores is cut into slices. Each is gathered, sorted and walked by itself, so that no sorted copy of all
// the scores is ever held, and the threads need no merge.
#include "scoring/metrics_roc.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>

#include "base/parallel.h"
#include "base/random.h"
#include "math/large_vector.h"
#include "math/scan_kernels.h"

namespace earmark {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// One class's scores within a slice.
struct SortedSlice {
  std::vector<double> scores;
  size_t below = 0;

  void fill(std::span<const double> all, double low, double high) {
    constexpr size_t kStep = 2048;
    std::array<double, kStep + kernels::kGatherSlack> found{};
    scores.clear();
    below = 0;
    for (size_t at = 0; at < all.size(); at += kStep) {
      const auto some = all.subspan(at, std::min(kStep, all.size() - at));
      const kernels::Gathered gathered = kernels::gather_range(some, low, high, found.data());
      below += gathered.below;
      scores.insert(scores.end(), found.data(), found.data() + gathered.within);
    }
    kernels::sort(scores);
  }

  // The first place from `from` whose score is not below `limit`. Runs are mostly short, so it gallops.
  size_t reach(size_t from, double limit) const {
    size_t step = 1;
    for (; from + step <= scores.size() && scores[from + step - 1] < limit; step *= 2) from += step;
    const double* end = scores.data() + std::min(scores.size(), from + step - 1);
    return std::lower_bound(scores.data() + from, end, limit) - scores.data();
  }

  size_t past_ties(size_t at) const { return reach(at, std::nextafter(scores[at], kInfinity)); }
  double operator[](size_t at) const { return at < scores.size() ? scores[at] : kInfinity; }
};

class SliceWalker {
 public:
  SliceWalker(std::span<const double> targets, std::span<const double> nontargets, const DetectionOptions& options,
              size_t slices)
      : all_targets_(targets),
        all_nontargets_(nontargets),
        thresholds_(options.thresholds),
        most_false_alarms_(most_false_alarms(options.false_accept, nontargets.size())) {
    for (const Costs& costs : options.costs) thresholds_.push_back(costs.bayes_threshold());
    reserve_large(targets_.scores, std::min(targets.size(), 2 * targets.size() / slices));
    reserve_large(nontargets_.scores, std::min(nontargets.size(), 2 * nontargets.size() / slices));
  }

  TracedRoc walk(double low, double high) {
    targets_.fill(all_targets_, low, high);
    nontargets_.fill(all_nontargets_, low, high);
    traced_ = {.target_loss = kernels::sum_softplus(targets_.scores, -1),
               .nontarget_loss = kernels::sum_softplus(nontargets_.scores, 1)};
    for (const auto* scores : {&targets_.scores, &nontargets_.scores}) {
      if (!scores->empty()) traced_.distinct_scores += 1 + kernels::count_changes(*scores);
    }
    for (size_t t = 0, n = 0; t < targets_.scores.size() || n < nontargets_.scores.size();) {
      if (targets_[t] == nontargets_[n]) {
        traced_.roc.points.push_back(point(targets_[t], t, n));
        --traced_.distinct_scores;
        t = targets_.past_ties(t);
        n = nontargets_.past_ties(n);
      } else if (targets_[t] < nontargets_[n]) {
        const size_t end = targets_.reach(t, nontargets_[n]);
        add_run(targets_, t, end, [&](double score, size_t at) { return point(score, at, n); });
        t = end;
      } else {
        const size_t end = nontargets_.reach(n, targets_[t]);
        add_run(nontargets_, n, end, [&](double score, size_t at) { return point(score, t, at); });
        n = end;
      }
    }
    return std::move(traced_);
  }

 private:
  RocPoint point(double threshold, size_t targets_below, size_t nontargets_below) const {
    return {threshold, static_cast<double>(targets_.below + targets_below),
            static_cast<double>(all_nontargets_.size() - nontargets_.below - nontargets_below)};
  }

  // How many of the places that have to be exact lie at or before a point.
  size_t places_passed(const RocPoint& point) const {
    const bool past_diagonal = point.misses * all_nontargets_.size() >= point.false_alarms * all_targets_.size();
    return (past_diagonal ? 1 : 0) + (point.false_alarms <= most_false_alarms_ ? 1 : 0) +
           std::ranges::count_if(thresholds_, [&](double threshold) { return threshold <= point.threshold; });
  }

  // Scores of one class make a straight line, which is halved only while it holds such a place.
  template <typename PointAt>
  void add_run(const SortedSlice& run, size_t begin, size_t end, const PointAt& point_at) {
    const RocPoint first = point_at(run[begin], begin);
    if (run[begin] == run[end - 1] || places_passed(first) == places_passed(point_at(run[end - 1], end))) {
      traced_.roc.points.push_back(first);
      return;
    }
    const double middle = run[(begin + end) / 2];
    const size_t cut = middle == run[begin] ? run.past_ties(begin) : run.reach(begin, middle);
    add_run(run, begin, cut, point_at);
    add_run(run, cut, end, point_at);
  }

  std::span<const double> all_targets_;
  std::span<const double> all_nontargets_;
  std::vector<double> thresholds_;
  double most_false_alarms_;
  SortedSlice targets_;
  SortedSlice nontargets_;
  TracedRoc traced_;
};

// They depend on the scores alone, so that the sums do not depend on the threads.
std::vector<double> slice_edges(std::span<const double> targets, std::span<const double> nontargets) {
  constexpr size_t kMostSlices = 8;
  constexpr size_t kLeastPerSlice = 50'000;
  constexpr size_t kSampledPerSlice = 1000;
  const size_t total = targets.size() + nontargets.size();
  const size_t slices = std::clamp<size_t>(total / kLeastPerSlice, 1, kMostSlices);
  Random random(1);
  std::vector<double> sample(slices > 1 ? slices * kSampledPerSlice : 0);
  for (double& score : sample) {
    const size_t i = random.below(total);
    score = i < targets.size() ? targets[i] : nontargets[i - targets.size()];
  }
  kernels::sort(sample);
  std::vector<double> edges{-kInfinity};
  for (size_t i = 1; i < slices; ++i) edges.push_back(sample[i * kSampledPerSlice]);
  edges.push_back(kInfinity);
  return edges;
}

}  // namespace

TracedRoc trace_roc(std::span<const double> targets, std::span<const double> nontargets,
                    const DetectionOptions& options) {
  const std::vector<double> edges = slice_edges(targets, nontargets);
  std::vector<TracedRoc> slices(edges.size() - 1);
  std::atomic<size_t> next = 0;
  // More threads would hold more of the slices at once.
  constexpr size_t kMostThreads = 3;
  parallel_for(std::min({slices.size(), kMostThreads, static_cast<size_t>(options.threads)}), options.threads,
               [&](size_t) {
                 SliceWalker walker(targets, nontargets, options, slices.size());
                 for (size_t i = next++; i < slices.size(); i = next++) slices[i] = walker.walk(edges[i], edges[i + 1]);
               });
  TracedRoc whole;
  for (const TracedRoc& slice : slices) {
    whole.roc.points.insert(whole.roc.points.end(), slice.roc.points.begin(), slice.roc.points.end());
    whole.distinct_scores += slice.distinct_scores;
    whole.target_loss += slice.target_loss;
    whole.nontarget_loss += slice.nontarget_loss;
  }
  whole.roc.points.push_back({kInfinity, static_cast<double>(targets.size()), 0});
  return whole;
}

}  // namespace earmark
