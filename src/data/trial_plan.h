#pragma once

#include <cstddef>
#include <utility>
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
  size_t models_per_part() const;

  const std::vector<Sample>& samples_;
  bool all_pairs_;
  // For each sample, the first with its id and the first of its session. Samples that share either are not paired.
  std::vector<std::pair<size_t, size_t>> kin_;
  TrialList list_;
};

}  // namespace earmark
