#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "audit/slopes.h"

namespace earmark {

struct Resampling {
  size_t resamples = 1000;  // 0 for no intervals
  uint64_t seed = 1;
};

// Sums of either sign that each speaker adds to, and statistics of their totals. Beyond a few hundred, speakers are
// dealt into that many clusters, which leaves intervals as valid and bounds their cost.
class SpeakerSums {
 public:
  using Statistics = std::function<std::vector<double>(std::vector<double> total)>;

  explicit SpeakerSums(size_t size) : size_(size) {}

  // Where the next speaker adds theirs.
  std::span<double> next_speaker();

  const std::vector<std::vector<double>>& clusters() const { return clusters_; }
  std::vector<double> total() const;

  // Percentile intervals from resampled speakers, widened as Student's t is for few of them (Hesterberg, 2015).
  // A statistic may be infinite. One that is often NaN gets no interval.
  std::vector<Measured> measure(const Statistics& statistics, const Resampling& resampling) const;

 private:
  size_t size_;
  size_t speakers_ = 0;
  std::vector<std::vector<double>> clusters_;
};

}  // namespace earmark
