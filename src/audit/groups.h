#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/bootstrap.h"
#include "audit/grouping.h"

namespace earmark {

// One class of a group's trials, at the threshold that all groups share.
struct GroupRate {
  ScoreTally tally;
  size_t speakers = 0;
  std::optional<Interval> interval{};
  double others = NAN;                   // the rate of the other groups together
  std::optional<Interval> difference{};  // from that
  bool differs = false;                  // under control of false discoveries among the column's groups
};

struct Group {
  std::string value;
  std::array<GroupRate, 2> rates{};  // misses, then false accepts
  double eer_interpolated = NAN;
  double eer_rocch = NAN;
};

struct GroupColumn {
  std::string name;
  std::vector<Group> groups{};   // that have trials
  std::optional<Group> mixed{};  // trials whose sides differ
  // Kruskal and Wallis on the speakers' mean scores, where each speaker has one value.
  PerRole<std::optional<TestResult>> effect_on_scores{};
};

GroupColumn measure_groups(const ScoreTable& table, const Grouping& grouping, double threshold, int threads);
void test_effect_on_scores(GroupColumn& column, const Grouping& grouping, const Profile& profile);
void add_intervals(GroupColumn& column, const Grouping& grouping, double threshold, const SpeakerTrials& trials,
                   const SpeakerBootstrap& bootstrap);

}  // namespace earmark
