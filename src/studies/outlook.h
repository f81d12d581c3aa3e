#pragma once

#include <span>
#include <string>
#include <vector>

#include "studies/crowd.h"

// Who will be difficult, from a list of people alone: with no training, and no trials that anyone has labeled.
namespace earmark {

struct Neighbor {
  size_t speaker;
  Level level;            // of this person's recordings against the neighbor
  bool confused = false;  // they would usually be taken for the neighbor
};

struct Outlook {
  // From 0 to 1; higher is harder.
  double as_target = 0.5;
  double as_impostor = 0;

  bool likely_rejected = false;
  std::vector<Neighbor> neighbors{};  // the nearest first
};

// For each of the `subjects`, which are indexes of `people`. An uncalibrated model needs at least three people.
// Of a long list of `listed` people, they need only be the subjects, those nearest to them, and `crowd_among` it.
std::vector<Outlook> outlooks(const Model& model, std::span<const HeardSpeaker> people,
                              std::span<const size_t> subjects, size_t listed, double false_accept, int threads);

// Those that `Crowd::choose` names.
std::vector<HeardSpeaker> crowd_among(std::span<const HeardSpeaker> people, size_t most = Crowd::kMostPeople);

}  // namespace earmark
