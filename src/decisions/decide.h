#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/decision.h"
#include "recognizers/model.h"

namespace earmark {

// With less speech than this on either side, the answer is "cannot tell".
constexpr double kLeastSeconds = 1;

// The shipped calibrations saw too few pairs of speakers to confirm a rarer false accept than this.
constexpr double kRarestMeasuredRate = 2e-5;

bool has_enough_speech(const Conditions& conditions);

// Of speech if both have a voice, and else of words.
bool have_enough(const Voiceprint& a, const Voiceprint& b);

// Turns comparisons into decisions at a stated false-accept rate.
class Rule {
 public:
  // The rate holds for an answer as a whole, which is drawn from this many comparisons.
  explicit Rule(double false_accept, size_t comparisons = 1);

  // Neither test passes for a comparison that is not finite.
  bool accepts(const Comparison& comparison, double raise = 0) const;
  Decision decide(const Comparison& comparison) const;

  // The `rarity` that a match takes.
  double threshold() const { return least_rarity_; }
  bool extrapolated() const { return rate_each_ < kRarestMeasuredRate; }

 private:
  double rate_each_;
  double least_rarity_;
};

struct Verdict {
  Decision decision = Decision::cannot_tell;
  std::optional<Comparison> comparison;  // null when the sides are not comparable
};

Verdict judge(const Model& model, const Rule& rule, const Voiceprint& enrolled, const Voiceprint& test);

// The same, from the trial's row of `system_scores`.
Verdict judge(const Model& model, const Rule& rule, const Voiceprint& enrolled, const Voiceprint& test,
              std::span<const float> scores);

struct Ranked {
  size_t index;  // in the list
  Comparison comparison;
};

struct Search {
  Decision decision = Decision::cannot_tell;
  std::vector<Ranked> best;  // of those comparable, by likelihood ratio, or without one by score; a match is the first
  bool tied = false;         // the first two both match, and neither leads
};

// The people of a long list who are too far from a voice to be compared in full.
struct Remainder {
  size_t people = 0;
  double ratios = 0;  // the sum of their likelihood ratios
};

// Among the `entries` of `list` and the `remainder`, whose number `rule` is for.
Search search(const Model& model, const Rule& rule, std::span<const Voiceprint> list, std::span<const uint32_t> entries,
              const Voiceprint& voice, size_t top, Remainder remainder = {});

}  // namespace earmark
