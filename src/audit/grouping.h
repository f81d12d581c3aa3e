#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/score_table.h"

namespace earmark {

// A column to group by. With edges, its numbers are cut into bands there.
struct GroupRequest {
  std::string column;
  std::vector<double> edges{};
};

// One column of metadata as a few groups. A trial is in a group when both its sides are.
struct Grouping {
  static constexpr uint16_t kUnknown = 0xffff;

  std::string name;
  std::vector<std::string> values{};
  std::vector<uint16_t> of_recording{};  // or, for a column of the trials themselves:
  size_t condition = 0;
  std::vector<uint16_t> of_code{};
  std::vector<uint16_t> of_speaker{};  // empty unless each speaker has one value
  bool enrolled_counts = true;         // false where only the other side has values, as when models have no duration
  bool test_counts = true;

  // The group of trials whose sides differ.
  size_t mixed() const { return values.size(); }

  size_t of(const ClassScores& trials, size_t trial, uint32_t enrolled, uint32_t test) const {
    if (!of_code.empty()) return of_code[trials.conditions[condition][trial]];
    const uint16_t a = of_recording[enrolled_counts ? enrolled : test];
    const uint16_t b = of_recording[test_counts ? test : enrolled];
    return a == kUnknown || b == kUnknown ? kUnknown : a == b ? a : mixed();
  }
};

// Null if there is none.
const Grouping* find_sex(const std::vector<Grouping>& groupings);

struct Groupings {
  std::vector<Grouping> chosen;
  std::vector<std::string> notes;  // on columns and cells that were passed over
};

// Every column that has a few values or is a measure, and those that are asked for.
Groupings find_groupings(const ScoreTable& table, const std::vector<GroupRequest>& requests);

}  // namespace earmark
