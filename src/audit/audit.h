#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "audit/aging.h"
#include "audit/checks.h"
#include "audit/estimates.h"
#include "audit/groups.h"
#include "audit/portrait.h"
#include "audit/verdicts.h"

namespace earmark {

// Which way scores run for voices that are more alike.
enum class Direction : uint8_t { unstated, higher, lower };

// Detection is always measured: the rest needs its threshold.
struct Sections {
  bool checks = true;
  bool published = true;
  bool speakers = true;
  bool groups = true;
  bool aging = true;          // where there are dates or ages
  bool aging_wanted = false;  // and it is an error if there are none
};

struct AuditOptions {
  Direction direction = Direction::unstated;
  Direction versus_direction = Direction::unstated;  // else `direction`
  Sections sections{};
  bool intervals = true;
  bool portraits = false;
  size_t resamples = 1000;
  uint64_t seed = 1;
  DetectionOptions detection{};
  // At which errors are counted, in the file's own units; else where the two rates are equal.
  std::optional<double> threshold{};
  bool threshold_at_false_accept = false;
  std::vector<GroupRequest> groups{};
  OnProgress on_progress{};

  Direction direction_of_versus() const {
    return versus_direction == Direction::unstated ? direction : versus_direction;
  }

  Resampling resampling() const { return {intervals ? resamples : 0, seed}; }

  bool needs_speakers() const {
    return intervals || portraits || sections.checks || sections.published || sections.speakers || sections.groups ||
           sections.aging;
  }
};

// The share of a class's trials, unscored ones included, that got each decision.
using DecisionShares = std::array<double, kDecisionNames.size()>;

// Its scores and thresholds rise with likeness. `as_written` gives them back in the file's own direction.
struct Audit {
  std::string name;
  std::string column;
  AuditOptions options;
  std::vector<std::string> inferred;
  LeftOut left_out;
  size_t kept_self_trials = 0;
  size_t unscored_targets = 0;
  size_t unscored_nontargets = 0;
  std::optional<DecisionShares> target_decisions{};
  std::optional<DecisionShares> nontarget_decisions{};
  std::optional<TrialChecks> checks{};

  Detection detection{};
  std::vector<Estimate> estimates{};
  RocPoint operating_point{};
  std::optional<SystemComparison> comparison{};

  Cast cast{};
  bool has_speakers = false;
  std::vector<Portrait> portraits{};  // of everyone, and then of each sex
  std::optional<Verdicts> verdicts{};
  std::vector<Grouping> groupings{};
  std::vector<GroupColumn> groups{};
  std::optional<Aging> aging{};
  std::string aging_fault{};  // why its dates or ages could not be read

  const Portrait& everyone() const { return portraits.front(); }
  double as_written(double score) const { return options.direction == Direction::lower ? 0 - score : score; }
};

// Makes the table's scores rise with likeness, and measures them; with no nontargets, the threshold is NaN. This and
// the next throw InputError when scores run backward and the direction is unstated.
Detection orient_and_measure(ScoreTable& table, Direction direction, const DetectionOptions& options);

Audit audit_scores(ScoreTable table, const AuditOptions& options);

}  // namespace earmark
