#pragma once

#include <string>
#include <vector>

#include "data/score_table.h"
#include "data/trial_join.h"

namespace earmark {

// Only `scores` is needed. Whatever else is empty is found out, or is not there.
struct ScoreFiles {
  Path scores;
  Path key{};
  std::vector<Path> metadata{};
  Path versus{};  // a second system's scores for the same trials
  std::string column{};
  std::string versus_column{};  // with no `versus`, a second column of `scores`
  std::vector<std::string> columns{};
  std::vector<std::string> key_columns{};
  std::vector<std::string> labels{};      // how target and nontarget are spelled
  std::vector<std::string> conditions{};  // columns of the trials to read whatever they hold
  std::string id_pattern{};
  Join join = Join::automatic;
  bool keep_self_trials = false;
};

// Throws InputError unless there are scored trials of both classes.
ScoreTable read_score_table(const ScoreFiles& files, RowReading reading = {});

// Of labeled rows that are in memory. They need have no nontargets.
ScoreTable score_table_of(TrialRows rows);

}  // namespace earmark
