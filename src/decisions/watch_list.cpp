#include "decisions/watch_list.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/random.h"
#include "math/distributions.h"
#include "math/statistics.h"

namespace earmark {
namespace {

struct Height {
  double rarity;  // less the raise
  size_t caller;
};

// What the highest of so many standard normal values exceeds with this chance.
double highest_normal(double chance, size_t count) {
  return normal_upper_quantile(-std::expm1(std::log1p(-chance) / static_cast<double>(count)));
}

// `heights` are falling. Each counts as often as its caller's weight.
AlertTail fit_tail_of(std::span<const Height> heights, std::span<const double> weights, size_t entries,
                      size_t in_tail) {
  double all = 0;
  for (const Height& height : heights) all += weights[height.caller];
  const double most = all * static_cast<double>(in_tail) / static_cast<double>(heights.size());
  double count = 0;
  std::vector<float> normals;
  std::vector<float> rarities;
  for (const Height& height : heights) {
    for (int n = 0; n < weights[height.caller] && count < most; ++n, ++count) {
      normals.push_back(static_cast<float>(highest_normal((count + 0.5) / all, entries)));
      rarities.push_back(static_cast<float>(height.rarity));
    }
  }
  const Moments x = moments(normals);
  const Moments y = moments(rarities);
  const double spread = std::max(1e-3, correlation(normals, rarities) * y.deviation / x.deviation);
  return {y.mean - spread * x.mean, spread};
}

// An entry is raised if more different callers come near it than chance explains, and so far that it draws its share.
// One caller counts once, so someone on the list who is in the sample does not raise their own threshold.
Raises raises_from(std::span<const SampleVoice* const> voices, size_t entries, double share) {
  constexpr double kMostRaise = 1.5;
  constexpr size_t kFewestCallers = 3;
  if (voices.empty()) return {};
  std::vector<float> highest(voices.size());
  std::ranges::transform(voices, highest.begin(),
                         [](const SampleVoice* voice) { return strongest(voice->hits, {}).second; });
  const double near =
      quantile(highest, 1 - std::min(0.3, std::max(3 * share, 40 / static_cast<double>(voices.size()))));
  std::erase_if(highest, [&](float rarity) { return rarity < near; });
  const double decay = moments(highest).mean - near;
  std::map<std::string_view, std::set<size_t>> callers;
  double usual = 0;
  for (const SampleVoice* voice : voices) {
    for (const Hit& hit : voice->hits) {
      if (hit.rarity >= near && callers[hit.speaker].insert(voice->caller).second)
        usual += 1 / static_cast<double>(entries);
    }
  }
  Raises raises;
  for (const auto& [speaker, own] : callers) {
    const auto count = static_cast<double>(own.size());
    const double by_chance = 1 - chi_square_tail(2 * usual, 2 * count);  // Poisson's tail
    if (own.size() < kFewestCallers || by_chance * static_cast<double>(entries) > 0.5) continue;
    raises[std::string(speaker)] = {std::min(kMostRaise, decay * std::log(count / std::max(1.0, usual))), own.size()};
  }
  return raises;
}

// Each voice meets raises that were set without its caller, as tomorrow's will.
std::vector<Height> held_out_heights(std::span<const SampleVoice> voices, size_t entries, double share) {
  constexpr size_t kFolds = 10;
  std::vector<Height> heights;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    std::vector<const SampleVoice*> others;
    for (const SampleVoice& voice : voices) {
      if (voice.caller % kFolds != fold) others.push_back(&voice);
    }
    const Raises raises = raises_from(others, entries, share);
    for (const SampleVoice& voice : voices) {
      if (voice.caller % kFolds == fold) heights.push_back({strongest(voice.hits, raises).second, voice.caller});
    }
  }
  std::ranges::stable_sort(heights, std::greater(), &Height::rarity);
  return heights;
}

// Of the log of the share that will alert, by drawing the sample's callers again.
double variance_from_sample(std::span<const Height> heights, size_t callers, size_t entries, size_t in_tail,
                            double threshold) {
  constexpr size_t kResamples = 200;
  Random random(1);
  std::vector<float> logs(kResamples);
  for (float& value : logs) {
    std::vector<double> weights(callers);
    for (size_t n = 0; n < callers; ++n) ++weights[random.below(callers)];
    value = static_cast<float>(
        std::log(1e-12 + fit_tail_of(heights, weights, entries, in_tail).share_above(threshold, entries)));
  }
  // A few draws miss every high caller, and would swamp a plain variance.
  constexpr double kDeviationsInMiddle80 = 2.563;
  return std::pow((quantile(logs, 0.9) - quantile(logs, 0.1)) / kDeviationsInMiddle80, 2);
}

// How many alerts an alerting caller brings, as an alert sees it.
double alerts_in_a_cluster(std::span<const Height> highest) {
  std::map<size_t, double> counts;
  double squares = 0;
  for (const Height& height : highest) squares += 2 * counts[height.caller]++ + 1;
  return squares / static_cast<double>(highest.size());
}

}  // namespace

std::pair<size_t, double> strongest(std::span<const Hit> hits, const Raises& raises) {
  std::pair<size_t, double> best{0, -HUGE_VAL};
  for (size_t i = 0; i < hits.size(); ++i) {
    const auto raised = raises.find(hits[i].speaker);
    const double height = hits[i].rarity - (raised == raises.end() ? 0 : raised->second.amount);
    if (height > best.second) best = {i, height};
  }
  return best;
}

double AlertTail::threshold(double share, size_t entries) const {
  return center + spread * highest_normal(share, entries);
}

double AlertTail::share_above(double threshold, size_t entries) const {
  return -std::expm1(static_cast<double>(entries) * std::log1p(-normal_cdf((center - threshold) / spread)));
}

size_t voices_in_tail(size_t voices, double share) {
  constexpr double kFewest = 40;
  const auto all = static_cast<double>(voices);
  return static_cast<size_t>(std::min(std::max(2.5 * share * all, kFewest), all * std::max(0.5, 1.5 * share)));
}

WatchFit fit_watch(std::span<const SampleVoice> voices, size_t entries, double share, double budget) {
  constexpr double kFewestWitnesses = 5;
  constexpr size_t kFewestForClusters = 20;
  const size_t callers = std::ranges::max(voices, {}, &SampleVoice::caller).caller + 1;
  const size_t in_tail = voices_in_tail(voices.size(), share);
  const std::vector<Height> heights = held_out_heights(voices, entries, share);
  std::vector<const SampleVoice*> all(voices.size());
  std::ranges::transform(voices, all.begin(), [](const SampleVoice& voice) { return &voice; });
  WatchFit fit{fit_tail_of(heights, std::vector<double>(callers, 1), entries, in_tail),
               raises_from(all, entries, share)};

  const double alerting = share * static_cast<double>(voices.size());
  const double cluster =
      alerts_in_a_cluster(std::span(heights).first(std::max(kFewestForClusters, static_cast<size_t>(alerting))));
  const double variance = variance_from_sample(heights, callers, entries, in_tail, fit.tail.threshold(share, entries)) +
                          cluster * (1 - share) / budget;
  fit.doubt = std::exp(normal_upper_quantile(0.05) * std::sqrt(variance));
  fit.extrapolated = alerting / cluster < kFewestWitnesses;
  return fit;
}

}  // namespace earmark
