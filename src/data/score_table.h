#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "base/files.h"
#include "data/decision.h"

namespace earmark {

// The trials of one class.
struct ClassScores {
  std::vector<double> scores;  // finite
  size_t unscored = 0;
  std::array<size_t, kDecisionNames.size()> decisions{};  // all zero if the file has none
};

struct ScoreTable {
  std::string column;  // that the scores came from
  ClassScores targets;
  ClassScores nontargets;
  size_t unlabeled = 0;
};

// From a table with a header. With no `column`, it reads `llr` where there is one, and else `score`.
// Without a `label` column, `enroll_speaker` and `test_speaker` tell the classes.
ScoreTable read_score_table(const Path& path, const std::string& column = {});

}  // namespace earmark
