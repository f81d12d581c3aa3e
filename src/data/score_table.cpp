#include "data/score_table.h"

#include <algorithm>
#include <cmath>

#include "data/table.h"
#include "data/trials.h"

namespace earmark {

ScoreTable read_score_table(const Path& path, const std::string& column) {
  const std::string chosen = column.empty() ? "score" : column_key(column);
  TableReader table(path, {chosen, "llr", "label", "enroll", "test", "decision", "enroll_speaker", "test_speaker"});
  ScoreTable result{.column = column.empty() && table.find("llr") ? "llr" : chosen};
  const size_t score = table.require(result.column);
  const auto enroll_speaker = table.find("enroll_speaker");
  const auto test_speaker = table.find("test_speaker");
  const auto label = enroll_speaker && test_speaker ? table.find("label") : table.require("label");
  const auto decision = table.find("decision");

  const auto label_of_row = [&] {
    if (label) return parse_label(table[label]);
    if (table[enroll_speaker].empty() || table[test_speaker].empty()) return Label::unknown;
    return table[enroll_speaker] == table[test_speaker] ? Label::target : Label::nontarget;
  };
  while (table.next()) {
    const Label truth = label_of_row();
    if (truth == Label::unknown) {
      if (!table[label].empty()) table.fail("the label '{}' is neither target nor nontarget", table[label]);
      ++result.unlabeled;
      continue;
    }
    ClassScores& scores = truth == Label::target ? result.targets : result.nontargets;
    if (const auto value = table.number(score); value && std::isfinite(*value)) {
      scores.scores.push_back(*value);
    } else {
      ++scores.unscored;
    }
    const auto index =
        static_cast<size_t>(std::ranges::find(kDecisionNames, column_key(table[decision])) - kDecisionNames.begin());
    if (index < kDecisionNames.size()) ++scores.decisions[index];
  }
  return result;
}

}  // namespace earmark
