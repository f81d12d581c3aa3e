#pragma once

#include <vector>

#include "audit/grouping.h"
#include "audit/profile.h"

namespace earmark {

// A pair's mean nontarget score is the sum of these three, and noise. Someone who meets only their own sex gets high
// scores without being a lamb, and so does someone who happens to meet wolves.
struct Pairing {
  std::vector<double> of_design;    // for each pair: what speakers of these groups score together
  std::vector<double> of_enrolled;  // for each speaker
  std::vector<double> of_test;
  size_t hidden_groupings = 0;  // splits of the speakers into two kinds, which the scores show and no metadata does
};

// The pairs' means are in standard deviations.
Pairing fit_pairing(const std::vector<SpeakerPair>& pairs, size_t speakers, const std::vector<Grouping>& groupings);

// Each speaker's false-accept rate as a lamb or wolf, if only the design's part of the scores mattered.
std::vector<double> rates_by_design(const std::vector<SpeakerPair>& pairs, const Pairing& pairing, Role role,
                                    size_t speakers);

}  // namespace earmark
