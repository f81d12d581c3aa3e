#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "data/decision.h"
#include "data/trial_rows.h"

namespace earmark {

// The trials of one class. Where the file names both sides, they are in the order of their enrolled recording.
struct ClassScores {
  std::vector<double> scores;  // finite
  std::vector<double> versus;  // a second system's; NaN where it has none
  std::vector<uint32_t> tests;
  std::vector<size_t> starts;  // of each enrolled recording's trials, and then their end
  std::vector<std::vector<uint16_t>> conditions;
  size_t unscored = 0;
  std::array<size_t, kDecisionNames.size()> decisions{};  // all zero if the file has none

  // Calls `visit(trial, enrolled, test)` for the enrolled recordings from `first` up to `end`.
  template <typename Visit>
  void for_each(size_t first, size_t end, Visit visit) const {
    for (auto enrolled = static_cast<uint32_t>(first); enrolled < end; ++enrolled) {
      for (size_t i = starts[enrolled]; i < starts[enrolled + 1]; ++i) visit(i, enrolled, tests[i]);
    }
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    for_each(0, starts.empty() ? 0 : starts.size() - 1, visit);
  }
};

// One side of trials: a recording, or a model made of several.
struct ListedRecording {
  std::string id;
  std::string session_name;
  uint32_t speaker = kNoIndex;
  uint32_t session = 0;  // one speaker's; a recording whose session is unknown has its own
};

// Everything about a score table but its trials.
struct Cast {
  std::vector<ListedRecording> recordings;  // by speaker, session and id; those of no known speaker last
  std::vector<std::string> speakers;        // sorted
  std::vector<size_t> speaker_starts;       // of each speaker's recordings, and then their end
  std::vector<Attribute> attributes;        // with a value for each recording
  std::vector<CodedColumn> conditions;      // their codes are with the trials
  bool has_ids = false;
  bool has_sessions = false;

  uint32_t speaker_of(uint32_t recording) const { return recordings[recording].speaker; }
};

// Trials that a score table leaves out.
struct LeftOut {
  size_t unlabeled = 0;
  size_t self_trials = 0;
  std::map<std::string, size_t> other_labels;
};

struct ScoreTable {
  std::string name;
  std::string column;  // that the scores came from
  std::string versus_name;
  ClassScores targets;
  ClassScores nontargets;
  Cast cast;
  LeftOut left_out;
  size_t kept_self_trials = 0;
  std::vector<std::string> inferred;  // what was made of the files, in sentences
};

using TrialFilter = std::function<bool(size_t trial, uint32_t enrolled, uint32_t test)>;

// The trials that pass, of a class that has sides.
ClassScores filtered(const ClassScores& trials, const TrialFilter& passes);

// Each trial, and the same with its sides swapped. Only scores and sides are kept.
ClassScores both_ways(const ClassScores& trials);

}  // namespace earmark
