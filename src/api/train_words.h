#pragma once

#include <vector>

#include "api/calibrate.h"
#include "api/train.h"

// `train` and `calibrate`, for models of words.
namespace earmark::api {

Trained train_on_words(const TrainRequest& request, Recipe recipe, const Settings& settings);

// At least one of `bases` has words.
Calibrated calibrate_with_words(const std::vector<Model>& bases, const std::vector<Sample>& samples,
                                const CalibrateRequest& request, const Settings& settings);

}  // namespace earmark::api
