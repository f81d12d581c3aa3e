#include "data/score_table.h"

#include <numeric>

namespace earmark {

ClassScores filtered(const ClassScores& trials, const TrialFilter& passes) {
  std::vector<bool> passed(trials.scores.size());
  ClassScores kept{.starts = std::vector<size_t>(trials.starts.size())};
  trials.for_each([&](size_t i, uint32_t enrolled, uint32_t test) {
    passed[i] = passes(i, enrolled, test);
    kept.starts[enrolled + 1] += passed[i] ? 1 : 0;
  });
  std::partial_sum(kept.starts.begin(), kept.starts.end(), kept.starts.begin());
  const auto copy = [&](const auto& from, auto& to) {
    if (!from.empty()) to.reserve(kept.starts.back());
    for (size_t i = 0; i < from.size(); ++i) {
      if (passed[i]) to.push_back(from[i]);
    }
  };
  copy(trials.scores, kept.scores);
  copy(trials.versus, kept.versus);
  copy(trials.tests, kept.tests);
  for (const auto& codes : trials.conditions) copy(codes, kept.conditions.emplace_back());
  return kept;
}

ClassScores both_ways(const ClassScores& trials) {
  ClassScores both{.scores = std::vector<double>(2 * trials.scores.size()),
                   .tests = std::vector<uint32_t>(2 * trials.scores.size()),
                   .starts = std::vector<size_t>(trials.starts.size())};
  trials.for_each([&](size_t, uint32_t enrolled, uint32_t test) {
    ++both.starts[enrolled + 1];
    ++both.starts[test + 1];
  });
  std::partial_sum(both.starts.begin(), both.starts.end(), both.starts.begin());
  std::vector<size_t> next = both.starts;
  trials.for_each([&](size_t i, uint32_t enrolled, uint32_t test) {
    for (const auto& [one, other] : {std::pair{enrolled, test}, {test, enrolled}}) {
      both.scores[next[one]] = trials.scores[i];
      both.tests[next[one]++] = other;
    }
  });
  return both;
}

}  // namespace earmark
