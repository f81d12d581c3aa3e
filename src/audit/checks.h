#pragma once

#include <cmath>
#include <cstddef>
#include <string>

#include "data/score_table.h"

namespace earmark {

// Trials that may not be what they should. All stay in the detection figures.
struct TrialChecks {
  struct Found {
    size_t count = 0;
    std::string example;  // the first one's two ids
  };

  Found duplicates;          // that repeat an earlier trial
  Found conflicting_labels;  // listed both as a target and as a nontarget
  Found against_speakers;    // whose label is not what their speakers imply
  Found unknown_speakers;
  Found same_session_targets;
  double eer_across_sessions = NAN;  // without those
};

// Of a table that names its sides.
TrialChecks check_trials(const ScoreTable& table, int threads);

// Leaves the trials whose speakers are known and agree with their label.
void keep_trials_with_speakers(ScoreTable& table);

}  // namespace earmark
