#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/aging_comparison.h"
#include "studies/aging_causes.h"

namespace earmark {

struct AgedSystem {
  std::string name;
  Aging aging;
  size_t unscored = 0;                  // target trials
  std::optional<AgingCauses> causes{};  // where there is audio, and a decay to explain
};

// The aging of one or more systems, on the same speakers.
struct AgingStudy {
  std::string name;  // of the manifest, or the first file of scores
  Resampling resampling;
  bool negated = false;  // the scores were distances
  std::vector<AgedSystem> systems{};
  std::optional<AgingComparison> comparison{};
  std::vector<std::string> inferred{};
};

}  // namespace earmark
