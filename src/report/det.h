#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/plot.h"
#include "scoring/metrics.h"

namespace earmark::report {

struct DetCurve {
  std::string name;
  const Roc* roc;
  std::string_view color;
};

// Detection error tradeoff curves, of which there is at least one, on probit axes that fit them all.
Plot det_plot(std::string title, const std::vector<DetCurve>& curves);

}  // namespace earmark::report
