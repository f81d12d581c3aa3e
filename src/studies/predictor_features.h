#pragma once

#include <optional>

#include "studies/predictor.h"

namespace earmark {

// What a predictor sees of a speaker.
class PredictorFeatures {
 public:
  static constexpr size_t kUtterancesInCrowd = 10;

  PredictorFeatures(const Predictor& predictor, const Model* model, int threads);

  static size_t width(const PredictorPlan& plan);

  // Those that measure the very thing that a side's label is a mean of.
  static std::vector<size_t> trusted(Side side);

  // A row for each choice of the speaker's utterances.
  Matrix of(const HeardSpeaker& speaker, const std::vector<std::vector<size_t>>& choices) const;

 private:
  const PredictorPlan& plan_;
  const Model* model_;
  std::optional<Crowd> crowd_;
};

}  // namespace earmark
