#include "data/score_table.h"

namespace earmark {

ClassScores filtered(const ClassScores& trials, const TrialFilter& passes) {
  std::vector<bool> passed(trials.scores.size());
  ClassScores kept{.starts = std::vector<size_t>(trials.starts.size())};
  trials.for_each([&](size_t i, uint32_t enrolled, uint32_t test) {
    passed[i] = passes(i, enrolled, test);
    kept.starts[enrolled + 1] += passed[i] ? 1 : 0;
  });
  for (size_t i = 1; i < kept.starts.size(); ++i) kept.starts[i] += kept.starts[i - 1];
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

}  // namespace earmark
