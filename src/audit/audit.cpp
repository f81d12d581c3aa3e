#include "audit/audit.h"

#include <numeric>
#include <utility>

#include "base/error.h"

namespace earmark {
namespace {

std::optional<DecisionShares> shares_of(const ClassScores& scores) {
  const auto total = static_cast<double>(std::reduce(scores.decisions.begin(), scores.decisions.end()));
  if (total == 0) return std::nullopt;
  DecisionShares shares{};
  for (size_t i = 0; i < shares.size(); ++i) shares[i] = static_cast<double>(scores.decisions[i]) / total;
  return shares;
}

}  // namespace

Audit audit_scores(ScoreTable table, Direction direction, const std::string& file_name) {
  if (table.targets.scores.empty() || table.nontargets.scores.empty()) {
    throw InputError(
        "{}: error rates need both kinds of trial, and it has {} scored targets, {} scored nontargets and {} "
        "with no label",
        file_name, table.targets.scores.size(), table.nontargets.scores.size(), table.unlabeled);
  }
  Audit audit{.column = table.column,
              .direction = direction == Direction::lower ? Direction::lower : Direction::higher,
              .detection = {},
              .unscored_targets = table.targets.unscored,
              .unscored_nontargets = table.nontargets.unscored,
              .unlabeled = table.unlabeled,
              .target_decisions = shares_of(table.targets),
              .nontarget_decisions = shares_of(table.nontargets)};
  if (direction == Direction::lower) {
    for (double& score : table.targets.scores) score = -score;
    for (double& score : table.nontargets.scores) score = -score;
  }
  audit.detection = measure_detection(std::move(table.targets.scores), std::move(table.nontargets.scores));
  if (direction == Direction::lower) audit.detection.eer_threshold *= -1;
  if (direction == Direction::unstated && audit.detection.auc < 0.5 - 1e-9) {
    throw InputError(
        "{}: the scores run backward: a target outscores a nontarget only {:.0f}% of the time. Pass --direction "
        "lower if they are distances, or --direction higher to take them as they are; or the labels are swapped",
        file_name, 100 * audit.detection.auc);
  }
  return audit;
}

}  // namespace earmark
