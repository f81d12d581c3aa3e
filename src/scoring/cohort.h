#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "math/matrix.h"
#include "scoring/traits.h"

namespace earmark {

// A voice as seen against a cohort.
struct Placement {
  std::vector<float> centered;  // of unit length
  // Of its highest scores against the centered cohort.
  float mean = 0;
  float deviation = 1;
  float closeness = 0;  // the mean cosine of its nearest members, before centering
};

// How close the cohort is to voices of its own kind, by their recording's conditions.
struct UsualCloseness {
  std::array<float, 8> weights{};
  float deviation = 0;  // 0 when the cohort is the user's own, and so of the kind that is tested
};

// Adaptive S-norm (Matejka and others, Interspeech 2017), with one step before it: each voice is first centered on its
// nearest members, which takes out what it shares with voices of its kind on its kind of line.
struct Cohort {
  // Whether a member, whose cosine with the voice is given, may be the same person. Those are passed over.
  using IsSelf = std::function<bool(size_t member, float cosine)>;

  Matrix members;  // of unit length
  Matrix centered_members;
  std::vector<Traits> traits;
  // Members known to be one person share a number below the count of members, and are passed over together. Empty when
  // the cohort cannot hold the people who are tested.
  std::vector<uint32_t> owners;
  float least_closeness = 0;  // hardly any member is as far from the rest as this
  UsualCloseness usual_closeness{};

  size_t owner(size_t member) const { return owners.empty() ? member : owners[member]; }

  Placement place(std::span<const float> embedding, const IsSelf& is_self) const;

  // Whether there are enough voices like this one, so that its normalized scores mean what others' do.
  bool covers(const Placement& placement, const Traits& voice) const;

  // By how many deviations the cohort is farther from the voice than is usual.
  float strangeness(const Placement& placement, const Traits& voice) const;

  // From `members` and `traits`, fills in the rest.
  void center(const std::function<IsSelf(size_t member)>& is_self_of, int threads);

  Cohort without(const std::function<bool(size_t member)>& is_left_out) const;
};

double normalized_score(const Placement& a, const Placement& b);

}  // namespace earmark
