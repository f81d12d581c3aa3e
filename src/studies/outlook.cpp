#include "studies/outlook.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "math/statistics.h"

namespace earmark {
namespace {

constexpr size_t kNeighbors = 3;

// What the recordings of one person come to.
struct Findings {
  Level own;
  Likeness strangers;
  double separation = NAN;  // how far above strangers a true speaker usually is, on such recordings
  std::vector<Neighbor> neighbors{};
};

// By raw scores of whole voiceprints, which are quick enough for every pair. Twice as many as are kept.
std::vector<std::vector<size_t>> nearest_people(const Model& model, std::span<const Voiceprint> wholes,
                                                std::span<const size_t> subjects) {
  std::vector<Voiceprint> tests(subjects.size());
  std::ranges::transform(subjects, tests.begin(), [&](size_t subject) { return wholes[subject]; });
  std::vector<Trial> trials;
  for (uint32_t p = 0; p < wholes.size(); ++p) {
    for (uint32_t t = 0; t < tests.size(); ++t) {
      if (p != subjects[t] && comparable(wholes[p], tests[t])) trials.push_back({p, t});
    }
  }
  const Matrix scores = model.system_scores(wholes, tests, trials);
  std::vector<std::vector<std::pair<double, size_t>>> best(tests.size());
  for (size_t i = 0; i < trials.size(); ++i) {
    const auto [p, t, label] = trials[i];
    const std::pair<double, size_t> entry{-model.score(wholes[p], tests[t], scores.row(i)), p};
    if (best[t].size() == 2 * kNeighbors && !(entry < best[t].back())) continue;
    best[t].insert(std::ranges::upper_bound(best[t], entry), entry);
    best[t].resize(std::min(best[t].size(), 2 * kNeighbors));
  }
  std::vector<std::vector<size_t>> nearest(tests.size());
  for (size_t t = 0; t < tests.size(); ++t) {
    for (const auto& [score, p] : best[t]) nearest[t].push_back(p);
  }
  return nearest;
}

Findings findings_of(const Model& model, const HeardSpeaker& person, const Crowd& crowd,
                     std::span<const Voiceprint> wholes, const Voiceprint& whole, const std::vector<size_t>& nearest) {
  const std::vector<Voiceprint> parts = person.voiceprints(model, Use::both);
  Findings found{own_level(model, person, parts), Likeness::mean(crowd.likeness(parts, person.name))};
  if (comparable(whole, parts.front()) && model.calibrated())
    found.separation = model.compare(whole, parts.front()).spread;
  for (const size_t p : nearest)
    found.neighbors.push_back({p, Level::mean(levels_between(model, wholes.subspan(p, 1), parts).front())});
  std::erase_if(found.neighbors, [](const Neighbor& neighbor) { return std::isnan(neighbor.level.score); });
  std::ranges::stable_sort(found.neighbors, std::greater(), [](const Neighbor& neighbor) {
    return std::isnan(neighbor.level.rarity) ? neighbor.level.score : neighbor.level.rarity;
  });
  found.neighbors.resize(std::min(kNeighbors, found.neighbors.size()));
  return found;
}

// A level as deviations above strangers. The calibration knows what the conditions do to a score, and the list knows
// its own kind of people, so where there are both, each has half the say.
class Yardstick {
 public:
  Yardstick(const Model& model, std::span<const HeardSpeaker> people, const Crowd& crowd, int threads) {
    constexpr size_t kFewestToMatter = 10;
    constexpr double kHighestTenthOfNormal = 1.755;
    if (model.calibrated() && people.size() < kFewestToMatter) return;
    std::vector<Likeness> all(people.size());
    parallel_for(people.size(), threads, [&](size_t p) {
      all[p] = crowd
                   .likeness(std::array{model.enroll({&people[p].utterances.front().evidence}, Use::as_model)},
                             people[p].name)
                   .front();
    });
    const Likeness mean = Likeness::mean(all);
    center_ = mean.usual.score;
    unit_ = (mean.high.score - mean.usual.score) / kHighestTenthOfNormal;
  }

  double operator()(const Level& level) const {
    const double by_list = unit_ > 0 ? (level.score - center_) / unit_ : NAN;
    return std::isnan(level.rarity) ? by_list : std::isnan(by_list) ? level.rarity : (level.rarity + by_list) / 2;
  }

  // Decisions go by the calibration alone.
  double for_decisions(const Level& level) const { return std::isnan(level.rarity) ? (*this)(level) : level.rarity; }

 private:
  double center_ = 0;
  double unit_ = 0;
};

Outlook outlook_of(Findings found, const Yardstick& height, double threshold, double threshold_of_neighbors) {
  // Own scores scatter about their mean by this much, and the usual person's three levels average near 1.
  constexpr double kOwnScatter = 1.5;
  constexpr double kImpostorMiddle = 2;
  constexpr double kImpostorScatter = 0.75;
  Outlook outlook{.neighbors = std::move(found.neighbors)};
  const bool measured = !std::isnan(found.own.score);
  if (const double own = measured ? height(found.own) : found.separation; !std::isnan(own))
    outlook.as_target = normal_cdf((threshold - own) / kOwnScatter);
  outlook.likely_rejected = (measured ? height.for_decisions(found.own) : found.separation) < threshold;
  if (outlook.neighbors.empty()) return outlook;
  const double mean =
      (height(found.strangers.usual) + height(found.strangers.high) + height(outlook.neighbors.front().level)) / 3;
  if (!std::isnan(mean)) outlook.as_impostor = normal_cdf((mean - kImpostorMiddle) / kImpostorScatter);
  for (Neighbor& neighbor : outlook.neighbors)
    neighbor.confused = height.for_decisions(neighbor.level) >= threshold_of_neighbors;
  return outlook;
}

}  // namespace

std::vector<HeardSpeaker> crowd_among(std::span<const HeardSpeaker> people, size_t most) {
  std::vector<std::string> names(people.size());
  std::ranges::transform(people, names.begin(), &HeardSpeaker::name);
  std::vector<HeardSpeaker> crowd;
  for (const size_t p : Crowd::choose(names, most)) crowd.push_back(people[p]);
  return crowd;
}

std::vector<Outlook> outlooks(const Model& model, std::span<const HeardSpeaker> people,
                              std::span<const size_t> subjects, size_t listed, double false_accept, int threads) {
  constexpr size_t kUtterancesInCrowd = 3;
  constexpr size_t kMostTrialsAtOnce = 500'000;
  std::vector<Recordings> all(people.size());
  std::ranges::transform(people, all.begin(), &HeardSpeaker::recordings);
  const std::vector<Voiceprint> wholes = model.enroll(all, Use::both, threads);
  const std::vector<HeardSpeaker> sample = crowd_among(people);
  const Crowd crowd(model, sample, kUtterancesInCrowd, threads);
  const Yardstick height(model, sample, crowd, threads);
  // In a long list everyone has some stranger above the threshold, and a warning that all get says nothing.
  const double among_so_many = normal_upper_quantile(false_accept / std::max(1.0, static_cast<double>(listed) / 10));

  std::vector<Outlook> found(subjects.size());
  parallel_runs(subjects.size(), std::clamp<size_t>(kMostTrialsAtOnce / people.size(), 1, 32), threads,
                [&](size_t first, size_t end) {
                  const auto nearest = nearest_people(model, wholes, subjects.subspan(first, end - first));
                  for (size_t s = first; s < end; ++s) {
                    found[s] = outlook_of(
                        findings_of(model, people[subjects[s]], crowd, wholes, wholes[subjects[s]], nearest[s - first]),
                        height, normal_upper_quantile(false_accept), among_so_many);
                  }
                });
  return found;
}

}  // namespace earmark
