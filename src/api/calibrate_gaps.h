#pragma once

#include <vector>

#include "api/settings.h"
#include "recognizers/model.h"

namespace earmark::api {

// What the years between two recordings do to the model's ratios, from the samples' dates or ages. It learns nothing
// unless enough speakers were recorded years apart.
GapCalibration learn_gaps(const Model& model, std::vector<Sample> samples, const Settings& settings);

}  // namespace earmark::api
