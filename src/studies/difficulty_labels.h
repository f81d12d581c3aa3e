#pragma once

#include <array>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "audit/profile.h"

// How difficult each speaker turned out for a system, and how well that was foreseen.
namespace earmark {

enum Side : uint8_t { kAsTarget, kAsImpostor };
constexpr std::array<Side, 2> kSides = {kAsTarget, kAsImpostor};
constexpr std::array<const char*, 2> kSideKeys = {"as_target", "as_impostor"};

template <typename T>
using PerSide = std::array<T, kSides.size()>;

// Higher is harder: a speaker's mean target score, negated, and their mean nontarget score on either side of a trial.
class DifficultyLabels {
 public:
  explicit DifficultyLabels(const SpeakerTrials& trials);

  bool has_recording(const std::string& speaker, const std::string& id) const;

  // From the trials that have none of those recordings. NaN where none is left.
  PerSide<double> of(const std::string& speaker, std::span<const std::string> left_out = {}) const;

 private:
  std::pair<size_t, size_t> recordings_of(const std::string& speaker) const;

  SpeakerTrials trials_;
  std::vector<ScoreTally> as_impostor_;  // of each recording
};

// Of telling the most difficult `share` of speakers from the easiest.
struct Confusion {
  double threshold;
  double precision = NAN;
  double recall = NAN;
  double specificity = NAN;
  double f_measure = NAN;
};

constexpr std::array<double, 5> kReportedThresholds = {0.3, 0.4, 0.5, 0.6, 0.7};

struct Foresight {
  size_t speakers = 0;
  double rank_correlation = NAN;  // over them all
  std::vector<Confusion> thresholds{};
};

// Each round has a prediction and a label for each speaker, or NaN. Counts are pooled, and correlations averaged.
struct Round {
  std::vector<double> predictions;
  std::vector<double> labels;
};

Foresight measure_foresight(std::span<const Round> rounds, double share);

// Where each label stands among the rest, from 0 to 1. NaN stays.
std::vector<double> percentiles(std::span<const double> labels);

}  // namespace earmark
