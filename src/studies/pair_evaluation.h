#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "audit/bootstrap.h"
#include "scoring/metrics.h"
#include "studies/pair_measures.h"

// Whether the pairs that a measure calls alike are the ones that a recognizer confuses (Stoll 2011, chapter 4).
namespace earmark {

struct PairSelection {
  const char* key;
  const char* name;
  double share;
  bool nearest;
};

constexpr std::array<PairSelection, 4> kPairSelections = {{{"most_similar_1", "Most similar 1%", 0.01, true},
                                                           {"most_similar_5", "Most similar 5%", 0.05, true},
                                                           {"least_similar_5", "Least similar 5%", 0.05, false},
                                                           {"least_similar_1", "Least similar 1%", 0.01, false}}};

// Of some pairs' nontarget trials, with all the targets.
struct PairOutcome {
  size_t pairs = 0;
  size_t trials = 0;
  double false_accept_rate = 0;
  double min_dcf = 0;
  Roc roc{};

  // Against all pairs, as fractions: 1 is double, and -1 none at all.
  double false_accept_change = 0;
  double min_dcf_change = 0;
  std::optional<Interval> interval{};  // of the former, over speakers
};

struct MeasureOutcomes {
  std::string measure;
  std::array<PairOutcome, kPairSelections.size()> selections;
};

struct PairEvaluation {
  std::string system;
  bool same_sex = false;
  double threshold = 0;  // of equal errors over all these pairs
  PairOutcome all{};
  std::vector<MeasureOutcomes> measures{};
};

// Ranks the pairs that have trials, within `groups` if there are any. Nothing if too few of them were measured.
std::optional<PairEvaluation> evaluate_pairs(const SpeakerTrials& trials, const std::vector<SpeakerSummary>& speakers,
                                             const std::vector<PairMeasure>& measures, std::span<const uint32_t> groups,
                                             int threads);

}  // namespace earmark
