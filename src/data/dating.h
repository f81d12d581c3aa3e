#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/score_table.h"

namespace earmark {

// When each recording was made, from whichever of a date, an age and a birth its metadata has. NaN is unknown.
struct Dating {
  std::vector<double> dates;  // decimal years
  std::vector<double> ages;
  // Its speaker's dates, or else their ages: two different people's cannot be compared.
  std::vector<double> times;
  std::string columns;             // that were read, for people
  std::vector<std::string> notes;  // on what was passed over

  // Rounded, or ages of 32.3 and 30.3 would be just under two years apart.
  double gap(uint32_t one, uint32_t other) const { return std::rint(1e9 * std::abs(times[one] - times[other])) / 1e9; }
};

bool has_dates_or_ages(std::span<const Attribute> attributes);

// `speakers` has a number for each recording, or kNoIndex. Throws InputError for a cell that cannot be read for sure.
Dating date_recordings(std::span<const Attribute> attributes, std::span<const uint32_t> speakers);
Dating date_recordings(const Cast& cast);

// With no sessions to go by, two recordings of one date or age may well be from one.
inline bool maybe_one_session(std::string_view one, std::string_view other, double gap) {
  return one.empty() || other.empty() ? gap == 0 : one == other;
}

}  // namespace earmark
