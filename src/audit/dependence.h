#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "data/score_table.h"

// How one speaker's scores depend on each other. A score is the speaker's mean plus independent effects of each of the
// speaker's sessions in it, of each of their recordings in it, of the pair, and of the trial itself.
namespace earmark {

// The mean of trials that share all those effects but the last. Its value rises with trouble.
struct Observation {
  float value = 0;
  float error_share = 0;
  uint32_t trials = 0;
  std::array<uint32_t, 2> recordings{kNoIndex, kNoIndex};  // the speaker's own: none, one or two
  uint32_t pair = 0;  // numbers the speaker's pairs of sessions, or the other speakers whom they meet
};

enum Effect : uint8_t { kSession, kRecording, kPair, kTrial };
constexpr size_t kEffects = 4;

// The variance of each effect; or the factors that turn those into the variance of something else.
using Variances = std::array<double, kEffects>;

double dot(const Variances& a, const Variances& b);

// Equations for the variances, from differences within speakers, which no speaker's mean can touch. They add up.
struct VarianceEquations {
  std::array<Variances, kEffects> factors{};
  Variances of_values{};
  Variances of_errors{};

  void add(const VarianceEquations& other, double sign = 1);

  // An effect that comes out negative, or that the trials cannot tell from an earlier one, gets none.
  Variances solve(const Variances& sums) const;
};

class DependentScores {
 public:
  // How far the observations of one session, recording or pair lie from the speaker's others.
  struct Contrast {
    Effect effect;
    uint32_t level;
    size_t observations;
    double of_values;  // sums
    double of_errors;
    Variances factors;
  };

  struct Mean {
    double value;
    Variances factors;
  };

  DependentScores(std::span<const Observation> observations, const Cast& cast, size_t speaker);

  size_t size() const { return observations_.size(); }
  size_t levels_in_use(Effect effect) const;
  bool one_level_has_all(Effect effect) const;

  // The first recording of a session, or the recording itself.
  uint32_t recording_of(Effect effect, uint32_t level) const;

  // Also gives the contrasts of recordings, and then of sessions.
  VarianceEquations equations(std::vector<Contrast>& own_contrasts) const;

  // The weights of generalized least squares. They add up to 1.
  std::vector<double> best_weights(Variances variances) const;
  std::vector<double> weights_by_trials() const;
  Mean mean(const std::vector<double>& weights) const;

  // Up to `count` sessions, those first that do most to raise the mean above `typical`.
  std::vector<uint32_t> weightiest_sessions(const std::vector<double>& weights, double typical, size_t count) const;

  DependentScores without(uint32_t level) const;

 private:
  // The levels of the effects are numbered in one series. Each observation has up to five.
  struct Levels {
    std::array<uint32_t, 5> numbers;
    uint32_t count;

    const uint32_t* begin() const { return numbers.data(); }
    const uint32_t* end() const { return numbers.data() + count; }
  };

  template <typename Visit>
  void for_each_contrast(Effect effect, Visit visit) const;
  std::vector<double> sum_by_level(const std::vector<double>& values) const;
  Variances squares_by_effect(const std::vector<double>& of_levels) const;
  Effect effect_of(uint32_t level) const { return static_cast<Effect>((level >= firsts_[1]) + (level >= firsts_[2])); }

  const Cast* cast_;
  size_t speaker_;
  std::vector<Observation> observations_;
  std::vector<Levels> levels_;
  std::array<uint32_t, kEffects> firsts_{};  // each effect's first level, and last their number
  std::vector<double> counts_;               // of each level's observations
};

}  // namespace earmark
