#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/settings.h"
#include "audit/audit.h"
#include "data/score_files.h"
#include "report/difficulty_pairs.h"
#include "studies/difficulty_labels.h"

namespace earmark::api {

// Any system's trials. There are none if `files.scores` is empty.
struct GivenScores {
  ScoreFiles files;
  Direction direction = Direction::unstated;
};

// In these, the speakers are the manifest's, or without one the store's.

struct PairsRequest {
  Path manifest;
  Path measures;    // a table of them, in place of audio
  std::string by;   // the measure that is listed; else the best there is
  size_t top = 10;  // pairs and speakers to list
  double share = 0.01;
  bool same_sex = false;
  GivenScores scores;
  std::vector<Path> more_scores;  // of other systems, read the same way
  Path html;
  Path figures;  // a folder
  Path out;      // the most similar share of pairs
  Path trials;   // among their recordings
  std::string command;
};

struct RankedPairs {
  report::PairStudy study;
  std::vector<Path> written{};
  std::vector<Failure> failures{};
};

RankedPairs rank_speaker_pairs(const PairsRequest& request, const Settings& settings);

// Strings are as the command line takes them, and are checked here.
struct PredictorRequest {
  Path manifest;
  GivenScores scores;
  Path out;
  std::string preset;  // "stoll", or empty
  std::string kernel;
  std::string statistics;
  bool ranked = true;
  bool per_sex = false;
  double share = 0.2;
};

struct PredictorTrained {
  Path out;
  std::string method;
  std::string model;
  std::string column;  // that the labels came from
  size_t speakers = 0;
  double share = 0;
  PerSide<Foresight> from_one{};  // recording, on speakers held out
  PerSide<Foresight> from_several{};
  std::vector<Failure> failures{};
};

PredictorTrained train_difficulty(const PredictorRequest& request, const Settings& settings);

struct PredictRequest {
  Path manifest;
  Path predictor;  // else the prediction is from the speakers alone
  double threshold = 0.5;
  GivenScores scores;  // to check the predictions against
};

struct NearSpeaker {
  std::string speaker;
  double score;
  double llr;  // NaN if the model is not calibrated
  bool confused;
};

struct Prediction {
  std::string speaker;
  size_t recordings = 0;
  PerSide<double> difficulty{};

  // Only without a predictor.
  double threshold_raise = 0;
  std::vector<NearSpeaker> nearest{};
  std::vector<std::string> warnings{};
};

struct Predictions {
  std::string model;
  Path predictor;
  double threshold = 0;
  std::vector<Prediction> speakers{};
  std::optional<PerSide<Foresight>> check{};
  std::vector<Failure> failures{};
};

Predictions predict_difficulty(const PredictRequest& request, const Settings& settings);

// With the trials whose speakers are known, and higher scores for more alike.
ScoreTable read_system_scores(const GivenScores& scores, const Settings& settings);

}  // namespace earmark::api
