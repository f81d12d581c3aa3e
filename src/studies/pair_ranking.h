#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "studies/pair_measures.h"

namespace earmark {

struct RankedPair {
  float squared_distance;
  uint32_t first;
  uint32_t second;

  auto operator<=>(const RankedPair&) const = default;
};

// A speaker who is in more of the nearest, or the farthest, pairs than their share.
struct Regular {
  uint32_t speaker;
  size_t pairs;
  double expected;
};

struct PairRanking {
  size_t pairs = 0;
  size_t in_nearest_share = 0;
  std::vector<RankedPair> nearest{};  // each from its end inward
  std::vector<RankedPair> farthest{};
  std::vector<Regular> often_near{};  // the most often first
  std::vector<Regular> often_far{};
};

struct RankingOptions {
  double share = 0.01;  // of the pairs, at each end
  size_t listed = 10;   // pairs and regulars, at each end
  bool list_nearest_share = false;
  std::span<const uint32_t> groups{};  // if any, only pairs within one
  int threads = 1;
};

// Measures every pair, and holds none but those listed. Past a million pairs, where a share ends is taken from that
// many.
PairRanking rank_pairs(const PairMeasure& measure, const RankingOptions& options);

// How many of `pairs` are that share of them: at least one.
size_t count_in_share(size_t pairs, double share);

}  // namespace earmark
