#include "studies/pair_ranking.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/parallel.h"
#include "base/random.h"

namespace earmark {
namespace {

// The best `most` of what it is offered.
template <typename Better>
class Shortlist {
 public:
  explicit Shortlist(size_t most) : most_(most) {}

  void offer(const RankedPair& pair) {
    if (full_ && !Better()(pair, pairs_[most_ - 1])) return;
    pairs_.push_back(pair);
    if (pairs_.size() / 2 > most_) trim();
  }

  std::vector<RankedPair> take() {
    trim();
    std::ranges::sort(pairs_, Better());
    return std::move(pairs_);
  }

 private:
  void trim() {
    if (pairs_.size() <= most_) return;
    std::ranges::nth_element(pairs_, pairs_.begin() + static_cast<ptrdiff_t>(most_ - 1), Better());
    pairs_.resize(most_);
    full_ = true;
  }

  size_t most_;
  bool full_ = false;
  std::vector<RankedPair> pairs_;
};

// The speakers who have the measure, a group after another.
struct Lineup {
  std::vector<uint32_t> speakers;
  std::vector<size_t> ends;  // of each one's group
  Matrix points;
  std::vector<float> squares;  // of each point's length
  size_t pairs = 0;

  Lineup(const PairMeasure& measure, std::span<const uint32_t> groups) {
    for (uint32_t s = 0; s < measure.points.rows(); ++s) {
      if (!std::isnan(measure.points.row(s)[0])) speakers.push_back(s);
    }
    const auto group_of = [&](uint32_t s) { return groups.empty() ? 0 : groups[s]; };
    Random(1).shuffle(speakers);
    std::ranges::stable_sort(speakers, {}, group_of);
    points = Matrix(speakers.size(), measure.points.columns());
    for (size_t i = 0; i < speakers.size(); ++i) {
      ends.push_back(static_cast<size_t>(std::ranges::upper_bound(speakers, group_of(speakers[i]), {}, group_of) -
                                         speakers.begin()));
      pairs += ends[i] - i - 1;
      std::ranges::copy(measure.points.row(speakers[i]), points.row(i).begin());
      squares.push_back(static_cast<float>(dot(points.row(i), points.row(i))));
    }
  }

  size_t start_of(size_t i) const {
    return static_cast<size_t>(std::ranges::lower_bound(ends, ends[i]) - ends.begin());
  }

  // Calls `visit(i, squared distances)` for each of the rows, with those that follow it in its group up to `reach`.
  template <typename Visit>
  void measure(size_t first, size_t end, size_t reach, Visit visit) const {
    const size_t width = std::min(ends[end - 1], end + reach) - first;
    // A difference keeps digits that a product of long, close points would lose.
    const bool single = points.columns() == 1;
    Matrix block = single ? Matrix(1, width)
                          : product(Operand(points).row_range(first, end - first),
                                    Operand(points).row_range(first, width).transposed());
    for (size_t i = first; i < end; ++i) {
      const std::span<float> row =
          block.row(single ? 0 : i - first).subspan(i + 1 - first, std::min(reach, ends[i] - i - 1));
      const float* others = (single ? points.values().data() : squares.data()) + i + 1;
      const float own = others[-1];
      if (single) {
        for (size_t j = 0; j < row.size(); ++j) row[j] = (own - others[j]) * (own - others[j]);
      } else {
        for (size_t j = 0; j < row.size(); ++j) row[j] = own + others[j] - 2 * row[j];
      }
      visit(i, std::span<const float>(row));
    }
  }
};

constexpr size_t kRowsAtOnce = 128;

// Where the nearest share ends, and the farthest. The lineup is shuffled, so each speaker's next few are a fair sample.
std::pair<float, float> ends_of_shares(const Lineup& lineup, const RankingOptions& options) {
  constexpr size_t kSampledPairs = 1'000'000;
  const size_t count = lineup.speakers.size();
  const double sampled = std::min(1.0, static_cast<double>(kSampledPairs) / static_cast<double>(lineup.pairs));
  const auto reach_of = [&](size_t i) {
    const auto size = static_cast<double>(lineup.ends[i] - lineup.start_of(i));
    return static_cast<size_t>(std::ceil(size * (1 - std::sqrt(1 - sampled))));
  };
  std::vector<float> squares;
  parallel_in_order(
      (count + kRowsAtOnce - 1) / kRowsAtOnce, 4 * static_cast<size_t>(options.threads), options.threads,
      [&](size_t run) {
        const size_t end = std::min(count, (run + 1) * kRowsAtOnce);
        size_t reach = 0;
        for (size_t i = run * kRowsAtOnce; i < end; ++i) reach = std::max(reach, reach_of(i));
        std::vector<float> own;
        lineup.measure(run * kRowsAtOnce, end, reach, [&](size_t i, std::span<const float> row) {
          own.insert(own.end(), row.begin(), row.begin() + static_cast<ptrdiff_t>(std::min(row.size(), reach_of(i))));
        });
        return own;
      },
      [&](size_t, const std::vector<float>& own) { squares.insert(squares.end(), own.begin(), own.end()); });
  const auto last = squares.begin() + static_cast<ptrdiff_t>(count_in_share(squares.size(), options.share) - 1);
  std::ranges::nth_element(squares, last);
  const float near = *last;
  std::ranges::nth_element(squares, last, std::greater());
  return {near, *last};
}

// Twice their share, and beyond chance among so many speakers.
std::vector<Regular> regulars(const Lineup& lineup, const std::vector<uint32_t>& counts, size_t most) {
  const double share = std::reduce(counts.begin(), counts.end(), 0.0) / 2 / static_cast<double>(lineup.pairs);
  const double surprise = std::log(static_cast<double>(counts.size()) / 0.05);
  std::vector<Regular> found;
  for (size_t i = 0; i < counts.size(); ++i) {
    const double expected = share * static_cast<double>(lineup.ends[i] - lineup.start_of(i) - 1);
    const double seen = counts[i];
    // Chernoff's bound on a Poisson count.
    if (seen > 2 * expected && seen * std::log(seen / expected) - seen + expected > surprise)
      found.push_back({lineup.speakers[i], counts[i], expected});
  }
  std::ranges::sort(found, [](const Regular& a, const Regular& b) {
    return std::pair(b.pairs, a.speaker) < std::pair(a.pairs, b.speaker);
  });
  found.resize(std::min(most, found.size()));
  return found;
}

}  // namespace

size_t count_in_share(size_t pairs, double share) {
  return std::max<size_t>(1, static_cast<size_t>(std::llround(share * static_cast<double>(pairs))));
}

PairRanking rank_pairs(const PairMeasure& measure, const RankingOptions& options) {
  const Lineup lineup(measure, options.groups);
  if (lineup.pairs == 0) return {};
  const size_t count = lineup.speakers.size();
  const auto [near, far] = ends_of_shares(lineup, options);
  // Among few pairs, those listed reach past the share.
  const bool list_past_share = count_in_share(lineup.pairs, options.share) < 2 * options.listed;
  const size_t nearest_listed =
      std::max(options.listed, options.list_nearest_share ? count_in_share(lineup.pairs, options.share) : 0);
  const float near_enough = list_past_share ? HUGE_VALF : near;
  // Where a share ends may have been sampled, so one that is listed whole is taken with room to spare.
  const float near_listed =
      options.list_nearest_share && !list_past_share
          ? ends_of_shares(lineup, {.share = std::min(1.0, 2 * options.share), .threads = options.threads}).first
          : near_enough;

  struct Part {
    std::vector<uint32_t> near_counts;
    std::vector<uint32_t> far_counts;
    std::vector<RankedPair> nearest{};
    std::vector<RankedPair> farthest{};
  };
  Part all{std::vector<uint32_t>(count), std::vector<uint32_t>(count)};
  Shortlist<std::less<>> nearest(nearest_listed);
  Shortlist<std::greater<>> farthest(options.listed);
  parallel_in_order((count + kRowsAtOnce - 1) / kRowsAtOnce, 2 * static_cast<size_t>(options.threads), options.threads,
                    [&, near = near, far = far](size_t run) {
                      Part part{std::vector<uint32_t>(count), std::vector<uint32_t>(count)};
                      Shortlist<std::less<>> own_nearest(nearest_listed);
                      Shortlist<std::greater<>> own_farthest(options.listed);
                      lineup.measure(run * kRowsAtOnce, std::min(count, (run + 1) * kRowsAtOnce), count,
                                     [&](size_t i, std::span<const float> row) {
                                       for (size_t n = 0; n < row.size(); ++n) {
                                         if (row[n] > near_listed && row[n] < far) [[likely]]
                                           continue;
                                         const size_t j = i + 1 + n;
                                         const auto [first, second] =
                                             std::minmax(lineup.speakers[i], lineup.speakers[j]);
                                         own_nearest.offer({row[n], first, second});
                                         own_farthest.offer({row[n], first, second});
                                         for (const size_t side : {i, j}) {
                                           part.near_counts[side] += row[n] <= near ? 1 : 0;
                                           part.far_counts[side] += row[n] >= far ? 1 : 0;
                                         }
                                       }
                                     });
                      part.nearest = own_nearest.take();
                      part.farthest = own_farthest.take();
                      return part;
                    },
                    [&](size_t, const Part& part) {
                      std::ranges::transform(all.near_counts, part.near_counts, all.near_counts.begin(), std::plus());
                      std::ranges::transform(all.far_counts, part.far_counts, all.far_counts.begin(), std::plus());
                      for (const RankedPair& pair : part.nearest) nearest.offer(pair);
                      for (const RankedPair& pair : part.farthest) farthest.offer(pair);
                    });
  return {lineup.pairs,
          count_in_share(lineup.pairs, options.share),
          nearest.take(),
          farthest.take(),
          regulars(lineup, all.near_counts, options.listed),
          regulars(lineup, all.far_counts, options.listed)};
}

}  // namespace earmark
