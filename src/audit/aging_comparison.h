#pragma once

#include <span>
#include <vector>

#include "audit/aging.h"

// Kelly and Harte's second experiment. Systems score on scales of their own, so each slope is taken as a share of that
// system's margin: how far its targets, at a gap of zero, lie above its nontargets.
namespace earmark {

struct AgingComparison {
  std::vector<Measured> lost;    // for each system, the share of its margin that a year takes
  size_t least = 0;              // the system that loses least
  std::vector<Measured> excess;  // of each over that one, on the same speakers
};

// `statistics` is given the share that each system loses in a year, or NaN. Speakers are matched by name.
std::vector<Measured> measure_margins_lost(std::span<const Aging* const> systems,
                                           const SpeakerSums::Statistics& statistics, const Resampling& resampling);

// Nothing unless every system has a slope and a margin.
std::optional<AgingComparison> compare_aging(std::span<const Aging* const> systems, const Resampling& resampling);

}  // namespace earmark
