#include "training/folds.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/random.h"
#include "data/trials.h"

namespace earmark {

Folds::Folds(std::vector<Sample> samples, bool same_session_counts) {
  std::map<std::string, std::vector<Sample>> by_name;
  for (Sample& sample : samples) by_name[sample.speaker].push_back(std::move(sample));
  std::vector<Sample> unlabeled = std::exchange(by_name[""], {});
  by_name.erase("");
  std::vector<std::vector<Sample>> people;
  people.reserve(by_name.size());
  for (auto& [name, own] : by_name) people.push_back(std::move(own));
  Random(1).shuffle(people);
  // Those with pairs come first, so that each fold gets its share of them.
  const auto others = std::ranges::stable_partition(people, [&](const std::vector<Sample>& own) {
    return std::ranges::any_of(own, [&](const Sample& sample) {
      return sample.id != own.front().id && (same_session_counts || !same_session(sample, own.front()));
    });
  });
  speakers = people.size();
  target_speakers = speakers - others.size();
  for (size_t fold = 0; fold < kCount; ++fold) {
    for (size_t p = fold; p < people.size(); p += kCount) {
      for (Sample& sample : people[p]) entries.push_back({std::move(sample), static_cast<uint32_t>(p), fold});
    }
  }
  for (size_t i = 0; i < unlabeled.size(); ++i)
    entries.push_back({std::move(unlabeled[i]), static_cast<uint32_t>(speakers + i), kCount});
}

std::vector<Sample> Folds::to_calibrate_on(size_t fold) const {
  constexpr size_t kMostSpeakers = 150;
  constexpr size_t kMostRecordings = 360;
  constexpr size_t kMostEach = 8;
  // A speaker's turn comes again after everyone's, and a session's after all of that speaker's.
  std::vector<std::pair<size_t, const Sample*>> turns;
  size_t people = 0;
  for (auto first = entries.begin(); first != entries.end() && people < kMostSpeakers;) {
    const auto end =
        std::find_if(first, entries.end(), [&](const auto& entry) { return entry.speaker != first->speaker; });
    const std::span own(std::exchange(first, end), end);
    if (own.front().fold != fold) continue;
    ++people;
    std::map<std::string_view, size_t> seen;
    std::vector<std::pair<size_t, size_t>> rounds;
    rounds.reserve(own.size());
    for (size_t i = 0; i < own.size(); ++i) rounds.emplace_back(seen[own[i].sample.session]++, i);
    std::ranges::sort(rounds);
    for (size_t n = 0; n < std::min(kMostEach, own.size()); ++n) turns.emplace_back(n, &own[rounds[n].second].sample);
  }
  std::ranges::stable_sort(turns, {}, [](const auto& turn) { return turn.first; });
  std::vector<Sample> chosen;
  for (size_t i = 0; i < std::min(kMostRecordings, turns.size()); ++i) chosen.push_back(*turns[i].second);
  return chosen;
}

}  // namespace earmark
