#include "studies/lambs.h"

#include <algorithm>

#include "base/parallel.h"
#include "math/statistics.h"

namespace earmark {

LambThresholds::LambThresholds(const Model& model, std::span<const HeardSpeaker> crowd, int threads)
    : model_(model), crowd_(model, crowd.size() >= kFewestPeople ? crowd : crowd.first(0), 3, threads) {
  constexpr double kShareLeftAlone = 0.45;
  if (crowd.size() < kFewestPeople) return;
  std::vector<Standing> standings(crowd.size());
  parallel_for(crowd.size(), threads, [&](size_t p) { standings[p] = standing_of(crowd[p]); });
  std::erase_if(standings, [](const Standing& standing) { return std::isnan(standing.strangers); });
  if (standings.size() < kFewestPeople) return;
  std::vector<float> values;
  for (const Standing& standing : standings) {
    if (!std::isnan(standing.own)) values.push_back(static_cast<float>(standing.own));
  }
  usual_own_ = values.size() < kFewestPeople / 3 ? NAN : quantile(values, 0.5);
  values.resize(standings.size());
  std::ranges::transform(standings, values.begin(), [&](const Standing& standing) { return exposure(standing); });
  safe_exposure_ = quantile(values, kShareLeftAlone);
}

LambThresholds::Standing LambThresholds::standing_of(const HeardSpeaker& person) const {
  const Voiceprint whole = model_.enroll(person.recordings(), Use::as_model);
  return {crowd_.likeness({&whole, 1}, person.name).front().high.rarity,
          own_level(model_, person, person.voiceprints(model_, Use::both)).rarity};
}

// Someone whose own recordings agree well can spare a higher threshold, and someone whose do not cannot.
double LambThresholds::exposure(const Standing& standing) const {
  constexpr double kOwnWeight = 0.3;
  // Cuts of one sitting can agree far better than any later call will.
  constexpr double kMostCredit = 1.5;
  const double lead = standing.own - usual_own_;
  return standing.strangers + (std::isnan(lead) ? 0 : kOwnWeight * std::min(lead, kMostCredit));
}

double LambThresholds::raise_for(const HeardSpeaker& person) const {
  constexpr double kMost = 1.5;
  if (std::isinf(safe_exposure_) || person.utterances.empty()) return 0;
  const double raise = exposure(standing_of(person)) - safe_exposure_;
  return raise > 0 ? std::min(raise, kMost) : 0;
}

}  // namespace earmark
