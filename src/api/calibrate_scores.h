#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "api/settings.h"
#include "scoring/gap_calibration.h"

namespace earmark::api {

struct CalibrateScoresRequest {
  std::vector<Path> scores;  // one file for each system
  Path key;
  std::vector<Path> metadata;
  std::vector<std::string> columns;  // of the scores: one for all the files, or one for each
  Path apply;                        // a calibration to use, in place of fitting one
  Path out;  // a table of ratios if `apply` is given or it is named as one; else the calibration
};

struct CalibratedScores {
  Path out;
  bool wrote_ratios = false;
  std::vector<std::string> systems{};
  std::vector<float> weights{};  // one for each system, and then the offset
  size_t trials = 0;
  size_t unscored = 0;
  // Of the ratios of trials that were held out of their fit. There are none after `apply`.
  std::optional<double> cllr{};
  std::optional<double> min_cllr{};
  std::optional<double> eer{};
  std::vector<GapCost> by_gap{};

  GapCalibration gap{};
  bool gap_by_dates = false;      // else by ages, which only the same speaker's trials can have
  size_t beyond_longest_gap = 0;  // trials
};

// Turns any systems' scores into one log likelihood ratio.
CalibratedScores calibrate_scores(const CalibrateScoresRequest& request, const Settings& settings);

}  // namespace earmark::api
