#include "audit/rates.h"

#include <algorithm>
#include <numeric>

#include "audit/zoo.h"
#include "math/distributions.h"

namespace earmark {

std::vector<ShrunkenRate> shrink_rates(const RoleProfile& role, const std::vector<double>& independent_trials,
                                       bool intervals) {
  std::vector<size_t> speakers;
  double total = 0;
  double squares = 0;
  for (size_t i = 0; i < role.trials.size(); ++i) {
    if (role.trials[i] == 0) continue;
    speakers.push_back(i);
    total += independent_trials[i];
    squares += independent_trials[i] * independent_trials[i];
  }
  const auto rate_of = [&](size_t i) { return static_cast<double>(role.errors[i]) / role.trials[i]; };

  // By moments. `spread` is the prior's variance over mean * (1 - mean). Its standard error is added to it, since to
  // find no difference is not to show that there is none.
  const double least_spread = std::min(0.5, std::sqrt(2 / squares));
  double mean = 0;
  double spread = least_spread;
  for (int round = 0; round < 20; ++round) {
    const auto precision = [&](size_t i) { return 1 / (spread + (1 - spread) / independent_trials[i]); };
    const auto sum = [&](auto term) {
      return std::accumulate(speakers.begin(), speakers.end(), 0.0,
                             [&](double so_far, size_t i) { return so_far + precision(i) * term(i); });
    };
    mean = std::clamp(sum(rate_of) / sum([](size_t) { return 1; }), 0.5 / (total + 1), 1 - 0.5 / (total + 1));
    const double excess =
        sum([&](size_t i) { return std::pow(rate_of(i) - mean, 2) / (mean * (1 - mean)) - 1 / independent_trials[i]; });
    const double estimate = excess / (sum([&](size_t i) { return 1 - 1 / independent_trials[i]; }) + 1e-9);
    spread = std::min(0.5, std::max(0.0, estimate) + least_spread);
  }

  std::vector<ShrunkenRate> rates(role.trials.size());
  for (const size_t i : speakers) {
    const double errors = mean * (1 / spread - 1) + rate_of(i) * independent_trials[i];
    const double others = (1 - mean) * (1 / spread - 1) + (1 - rate_of(i)) * independent_trials[i];
    const double rate = rates[i].rate = errors / (errors + others);
    if (!intervals) continue;
    // With no errors the lowest rates are the likeliest, and so are not ruled out.
    rates[i].interval = {role.errors[i] == 0 ? 0 : std::min(rate, beta_quantile(errors, others, 0.025)),
                         std::max(rate, beta_quantile(errors, others, 0.975))};
  }
  return rates;
}

ChanceShares shares_by_chance(const RoleProfile& role, const std::vector<double>& independent_trials,
                              const std::vector<double>& rates, uint64_t seed) {
  const size_t draws = std::clamp<size_t>(100'000 / role.trials.size(), 40, 200);
  const double rate = std::reduce(role.errors.begin(), role.errors.end(), 0.0) /
                      std::reduce(role.trials.begin(), role.trials.end(), 0.0);
  std::mt19937_64 engine(seed);
  RoleProfile drawn = role;
  ChanceShares chance;
  std::vector<double> halves;
  std::vector<double> shares;
  for (size_t draw = 0; draw < draws && rate > 0; ++draw) {
    for (size_t i = 0; i < role.trials.size(); ++i) {
      if (role.trials[i] > 0)
        drawn.errors[i] =
            draw_clustered_count(role.trials[i], independent_trials[i], rates.empty() ? rate : rates[i], engine);
    }
    const Concentration found = concentration_of(drawn);
    if (found.curve.empty()) continue;
    halves.push_back(found.speakers_for_half);
    shares.push_back(found.share_of_worst_quarter);
    chance.curve.resize(found.curve.size());
    std::ranges::transform(chance.curve, found.curve, chance.curve.begin(), std::plus());
  }
  if (shares.empty()) return chance;
  for (double& share : chance.curve) share /= shares.size();
  std::ranges::sort(shares);
  return {mean_of(halves),
          mean_of(shares),
          {sorted_quantile(shares, 0.025), sorted_quantile(shares, 0.975)},
          std::move(chance.curve)};
}

}  // namespace earmark
