#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "recognizers/model.h"
#include "recognizers/training_set.h"

namespace earmark {

constexpr size_t kFewestCalibratingSpeakers = 10;

bool can_calibrate(const std::vector<Sample>& samples, bool same_session);

struct TrainingJob {
  std::vector<Sample> samples;

  // All but the systems. A calibration in it has to suit them: it is refitted if the speakers allow, and else kept.
  Model start;
  std::function<std::vector<System>(const TrainingSet&)> make_systems;

  std::string identity;  // of all that `start` and `make_systems` stand for
  Path scratch;
  Listening listening;
  bool calibrate = true;
  bool same_session = false;  // whether a target trial may come from one session
  int threads = 1;
  OnProgress on_progress{};
  std::function<void()> on_resume{};
  Cluster cluster{};
};

struct TrainedModel {
  struct LeftOut {
    std::string id;
    std::string error;  // empty if it was read, and had too little speech
    float seconds;
  };

  Model model;
  size_t recordings = 0;
  size_t speakers = 0;
  double seconds = 0;            // of speech; 0 for arrays
  size_t held_out_speakers = 0;  // 0 if there were too few to calibrate on
  std::vector<LeftOut> left_out{};
};

// Systems learn their own speakers too well to be calibrated on them. So they are first made without a third of the
// speakers and calibrated on those, with further thirds in turn while that is few. Then they are made from everyone.
TrainedModel train_model(TrainingJob job);

}  // namespace earmark
