#pragma once

#include <span>

#include "studies/crowd.h"

namespace earmark {

// A higher threshold for people whom strangers score well against (Doddington and others, 1998). It is never lower, so
// the stated false-accept rate holds all the more.
class LambThresholds {
 public:
  // Among fewer, what looks like a lamb is one friend with a like voice.
  static constexpr size_t kFewestPeople = 30;

  // `crowd` is those of the enrolled that `Crowd::choose` names.
  LambThresholds(const Model& model, std::span<const HeardSpeaker> crowd, int threads);

  // In units of `rarity`. It is 0 with too few people, or no calibration.
  double raise_for(const HeardSpeaker& person) const;

 private:
  struct Standing {
    double strangers;
    double own;
  };

  Standing standing_of(const HeardSpeaker& person) const;
  double exposure(const Standing& standing) const;

  const Model& model_;
  Crowd crowd_;
  double usual_own_ = 0;
  double safe_exposure_ = HUGE_VAL;
};

}  // namespace earmark
