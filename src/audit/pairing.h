#pragma once

#include <vector>

#include "audit/grouping.h"
#include "audit/profile.h"

namespace earmark {

// A pair's mean nontarget score is the sum of a part from the design, one from each speaker, and noise. Someone who
// meets only their own sex gets high scores without being a lamb, and so does someone who happens to meet wolves.
struct Pairing {
  // For each pair: what speakers of these groups score together, and each speaker's part as their other pairs show it.
  std::vector<float> of_design;
  std::vector<float> of_enrolled;
  std::vector<float> of_test;
  bool complete = false;        // nearly everyone meets everyone whom they can be compared with
  size_t hidden_groupings = 0;  // splits of the speakers into two kinds, which the scores show and no metadata does
};

// The pairs' means are in standard deviations.
Pairing fit_pairing(const std::vector<SpeakerPair>& pairs, size_t speakers, const std::vector<Grouping>& groupings);

// Whether each pair of speakers is listed once, with the earlier one enrolled: half of a symmetric matrix.
bool is_one_triangle(const std::vector<SpeakerPair>& pairs, size_t speakers);

// Each speaker's false-accept rate as a lamb or wolf, if only the design's part of the scores mattered.
std::vector<double> rates_by_design(const std::vector<SpeakerPair>& pairs, const Pairing& pairing, Role role,
                                    size_t speakers);

}  // namespace earmark
