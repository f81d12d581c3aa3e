#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "audit/profile.h"

namespace earmark {

// 95%, throughout.
struct Interval {
  double low = 0;
  double high = 0;
};

// Draws the speakers anew, with replacement. A target trial then counts as often as its speaker was drawn, and a
// nontarget trial as often as the product of its two.
class SpeakerBootstrap {
 public:
  static constexpr size_t kLeastSpeakers = 5;

  // What one enrolled speaker's trials add to each of a number of sums.
  class Tally {
   public:
    Tally(size_t speakers, size_t sums) : sums_(sums), rows_(speakers, kNoIndex) {}

    void add(uint32_t test_speaker, size_t sum, float value = 1) {
      uint32_t& row = rows_[test_speaker];
      if (row == kNoIndex) row = add_row(test_speaker);
      float& cell = cells_[row * sums_ + sum];
      if (cell == 0 && value != 0) touched_.push_back({static_cast<uint32_t>(sum), row});
      cell += value;
    }

   private:
    friend class SpeakerBootstrap;
    uint32_t add_row(uint32_t test_speaker);

    size_t sums_;
    std::vector<uint32_t> rows_;
    std::vector<uint32_t> partners_;
    std::vector<float> cells_;
    std::vector<std::array<uint32_t, 2>> touched_;
  };

  // For each sum, its value with every speaker once, and then in each resample.
  using Sums = std::vector<std::vector<double>>;

  SpeakerBootstrap(size_t speakers, size_t resamples, uint64_t seed, int threads);

  // `describe(trial, enrolled, test, tally)` adds what one trial contributes. No value is negative.
  template <typename Describe>
  Sums sum(const SpeakerTrials& trials, const ClassScores& of_class, size_t sums, Describe describe) const {
    return sum_by_speaker(sums, [&](size_t speaker, Tally& tally) {
      trials.for_each_enrolled_by(
          speaker, of_class, [&](size_t i, uint32_t enrolled, uint32_t test) { describe(i, enrolled, test, tally); });
    });
  }

 private:
  Sums sum_by_speaker(size_t sums, const std::function<void(size_t speaker, Tally&)>& describe) const;
  void weigh(size_t speaker, Tally& tally, Sums& sums) const;

  size_t speakers_;
  size_t width_;
  int threads_;
  std::vector<float> weights_;  // a row for each speaker, and last a row of ones
};

// From a statistic's value with every speaker once and then in each resample, NaN where it has none. The interval is
// moved by what the first value lacks of `estimate`.
std::optional<Interval> percentile_interval(std::vector<double> values, double estimate);

// Resampling cannot show errors that were never seen, so a rate's interval is at least Wilson's for independent trials.
Interval widened_for_rate(Interval interval, double rate, size_t trials);

}  // namespace earmark
