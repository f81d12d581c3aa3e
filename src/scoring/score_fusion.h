#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/trials.h"
#include "scoring/gap_calibration.h"

namespace earmark {

// A row for each trial; NaN where a system has no score.
struct SystemScores {
  std::vector<std::vector<double>> columns;

  size_t trials() const { return columns.front().size(); }
};

// The calibration of one system's scores, or the fusion of several's.
struct ScoreFusion {
  std::vector<std::string> systems{};
  std::vector<double> centers{};  // taken from the scores first, so that floats can hold them
  std::vector<float> weights{};   // one for each system, and then the offset
  std::vector<std::vector<float>> weights_alone{};
  GapCalibration gap{};  // for what `llr` gives

  // On the `chosen` trials that have labels. Throws InputError unless all systems scored some of each class.
  static ScoreFusion fit(const SystemScores& scores, std::span<const Label> labels, const std::vector<bool>& chosen);

  // Where some systems have no score, the mean of what the others say alone; NaN where none has.
  double llr(const SystemScores& scores, size_t trial) const;

  std::string to_bytes() const;
  static ScoreFusion from_bytes(std::string_view bytes, const std::string& name);
};

}  // namespace earmark
