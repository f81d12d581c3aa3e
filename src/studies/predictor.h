#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "studies/crowd.h"
#include "studies/difficulty_labels.h"
#include "studies/difficulty_learner.h"

// Predicts from audio alone how difficult a speaker will be for one system, whose scores it learned from.
namespace earmark {

// What Stoll's SVM sees: the voice's measurements; those with the long-term spectrum and the LPC roots; or all that
// with the means and deviations of the cepstra.
enum class Statistics : uint8_t { measures, spectrum, cepstra };

// All three sets, for `Utterance::statistics`.
std::vector<float> speech_statistics(SoundView speech);

struct PredictorPlan {
  bool stoll = false;  // her SVM, in place of ridge regression on a recognizer's view of the speaker
  bool per_sex = false;
  double share = 0.2;  // of speakers that count as difficult, and as easy

  // Of her SVM.
  PerSide<int> degrees = {3, 1};
  bool ranked = true;
  Statistics statistics = Statistics::cepstra;
};

// One recording has no spread, and its other features are noisier, so it has learners of its own.
enum Amount : uint8_t { kOne, kSeveral };
template <typename T>
using PerAmount = std::array<T, 2>;

struct Predictor {
  PredictorPlan plan;
  std::string model{};  // as a store names it; empty for Stoll's, which needs none
  std::string fingerprint{};
  std::vector<HeardSpeaker> crowd{};
  std::map<std::string, PerAmount<PerSide<Learner>>> learners{};  // by sex, or under "" for all

  std::string to_bytes() const;

  // The crowd is read apart, since that needs the model that the file names.
  static Predictor from_bytes(std::string_view bytes, const std::string& name);
  void read_crowd(std::string_view bytes, const std::string& name, const Model& named_model);
};

// In these, `model` is null for Stoll's.

struct TrainedPredictor {
  Predictor predictor;
  PerAmount<PerSide<Foresight>> held_out{};
};

// A speaker's features and label never share a recording. Throws InputError if too few speakers have both.
TrainedPredictor train_predictor(const PredictorPlan& plan, const Model* model, std::span<const HeardSpeaker> speakers,
                                 const DifficultyLabels& labels, int threads);

// Each speaker's alone: nothing is computed between two of them.
std::vector<PerSide<double>> predict(const Predictor& predictor, const Model* model,
                                     std::span<const HeardSpeaker> speakers, int threads);

}  // namespace earmark
