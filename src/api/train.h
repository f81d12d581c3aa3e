#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "api/options.h"
#include "api/settings.h"
#include "training/trainer.h"

namespace earmark::api {

// What training and calibrating share.
struct FitRequest {
  Path manifest;
  Path out;
  Options options{};
  bool same_session = false;  // let same-speaker pairs come from one session
};

struct TrainRequest : FitRequest {
  std::string method;  // a recipe's name, or a file of one
  std::optional<std::vector<std::string>> balance{};
  bool calibrate = true;
};

struct Trained {
  std::string method;
  Path out;
  Recipe recipe;
  size_t recordings = 0;
  size_t speakers = 0;
  double seconds = 0;
  size_t held_out_speakers = 0;
  bool calibrated = false;
  bool vouched = false;
  std::vector<Failure> failures{};
  size_t words = 0;  // of the texts, for a method that takes those
};

Trained train(const TrainRequest& request, const Settings& settings);

// Each recipe's name and summary, a line for each.
std::string list_methods();

std::string too_few_speakers(const FitRequest& request);

// Fills in the job from the request, runs it, reports what was left out, and writes the model after
// `finish` has had it.
TrainedModel run_job(TrainingJob job, const FitRequest& request, const Settings& settings,
                     std::vector<Failure>& failures, const std::function<void(Model&)>& finish = {});

}  // namespace earmark::api
