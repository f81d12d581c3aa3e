#pragma once

#include "api/calibrate_scores.h"

namespace earmark::cli {

// Nothing unless the calibration allows for the gap.
void print_gap_calibration(const api::CalibratedScores& result);

}  // namespace earmark::cli
