#pragma once

#include <cstdint>
#include <vector>

#include "data/dating.h"

namespace earmark {

// The years between the two sides of each of a file's trials. NaN is unknown.
class TrialGaps {
 public:
  // `rows` have dates or ages, and outlive this. Throws InputError for one that cannot be read for sure.
  explicit TrialGaps(const TrialRows& rows);

  bool has_dates() const;

  // Known whoever speaks.
  double between_dates(size_t trial) const;

  // By date or age, where both sides have one speaker: two different people's ages make no gap.
  double within_speaker(size_t trial) const;

  // The same, unless the sides may be from one session.
  double across_sessions(size_t trial) const;

  uint32_t enrolled_speaker(size_t trial) const { return speakers_[rows_.enrolled[trial]]; }

 private:
  const TrialRows& rows_;
  std::vector<uint32_t> speakers_;  // of the mentions
  Dating dating_;
};

// A number for each mention, from 0 in their order; kNoIndex where the speaker is not known.
std::vector<uint32_t> number_speakers(const std::vector<Mention>& mentions);

}  // namespace earmark
