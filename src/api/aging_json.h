#pragma once

#include "api/calibrate_scores.h"
#include "api/json_values.h"
#include "audit/aging.h"

// The parts of other commands' JSON that are about aging.
namespace earmark::api {

Json json_of(const std::optional<Interval>& interval);
Json json_of(const Aging& aging);

// Null unless the calibration allows for the gap.
Json gap_json_of(const CalibratedScores& result);

}  // namespace earmark::api
