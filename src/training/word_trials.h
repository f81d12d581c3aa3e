#pragma once

#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "training/word_trainer.h"

namespace earmark {

// One person's.
using Writer = std::vector<const WordSample*>;

// Trials to calibrate on: lists of every size, and texts cut to every length. A non-target is always a stranger to the
// list, since a model that has learned from its rivals tells them off too easily.
struct WordTrials {
  struct Draw {
    bool same_session;
    uint64_t seed;
    int threads;
  };

  void draw(const WordModel& model, std::span<const Writer> people, const Draw& how);

  std::vector<WordTrial> list;  // their scores are left for the fusion
  Matrix scores;                // each system's
  std::set<std::string_view> speakers;
  std::set<std::pair<std::string_view, std::string_view>> pairs;
};

}  // namespace earmark
