#pragma once

#include <optional>
#include <vector>

#include "audit/bootstrap.h"

// Speakers' error rates, given how many independent trials each one's are worth.
namespace earmark {

struct ShrunkenRate {
  double rate = NAN;  // NaN with no trials
  std::optional<Interval> interval{};
};

// Each is drawn toward the rest, the more so the less it rests on: the posterior of a beta prior fitted to all.
std::vector<ShrunkenRate> shrink_rates(const RoleProfile& role, const std::vector<double>& independent_trials,
                                       bool intervals);

// How few speakers would hold the errors if all were alike.
struct ChanceShares {
  double speakers_for_half = NAN;  // means, over the draws
  double share_of_worst_quarter = NAN;
  Interval share_range{};
  std::vector<double> curve{};
};

// `rates` is what each speaker's trials would then give; empty for the same rate for all.
ChanceShares shares_by_chance(const RoleProfile& role, const std::vector<double>& independent_trials,
                              const std::vector<double>& rates, uint64_t seed);

}  // namespace earmark
