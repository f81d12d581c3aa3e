#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "data/score_table.h"
#include "scoring/metrics.h"

namespace earmark {

// Which way scores run for voices that are more alike.
enum class Direction : uint8_t { unstated, higher, lower };

// The share of a class's trials, unscored ones included, that got each decision.
using DecisionShares = std::array<double, kDecisionNames.size()>;

struct Audit {
  std::string column;
  Direction direction = Direction::higher;
  Detection detection;
  size_t unscored_targets = 0;
  size_t unscored_nontargets = 0;
  size_t unlabeled = 0;
  std::optional<DecisionShares> target_decisions;
  std::optional<DecisionShares> nontarget_decisions;
};

// Throws InputError when a class is missing, or when scores run backward and `direction` is unstated.
Audit audit_scores(ScoreTable table, Direction direction, const std::string& file_name);

}  // namespace earmark
