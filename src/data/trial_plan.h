#pragma once

#include <cstddef>
#include <vector>

#include "data/trials.h"

namespace earmark {

// Which trials to score, in parts that threads take one at a time. All pairs are never held in memory.
class TrialPlan {
 public:
  struct Choice {
    Path manifest;  // for messages
    Path enroll;
    Path trials;  // without it, every pair of samples, or every enrollment against every other sample
    bool same_session = false;
  };

  // `samples` outlives the plan.
  TrialPlan(const std::vector<Sample>& samples, const Choice& choice);

  const std::vector<Enrollment>& enrollments() const { return list_.enrollments; }
  std::vector<bool> samples_needed() const;
  size_t parts() const;
  std::vector<Trial> part(size_t index) const;

 private:
  const std::vector<Sample>& samples_;
  bool same_session_;
  bool all_pairs_;
  TrialList list_;
};

}  // namespace earmark
