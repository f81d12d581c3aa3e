#include "report/det.h"

#include <algorithm>
#include <cmath>

#include "report/wording.h"

namespace earmark::report {
namespace {

std::vector<Point> det_points(const Roc& roc, double most) {
  constexpr int kStepsAlongALine = 4;
  std::vector<Point> points;
  for (const RocPoint& corner : thinned(roc, 1500)) {
    const Point to{roc.false_alarm_rate(corner), roc.miss_rate(corner)};
    // A straight line between tied scores bends on these axes.
    const Point from = points.empty() ? to : points.back();
    for (int step = 1; step <= kStepsAlongALine; ++step) {
      const double share = static_cast<double>(step) / kStepsAlongALine;
      points.push_back({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)});
    }
  }
  std::erase_if(points, [&](Point point) { return std::max(point.x, point.y) > most; });
  return points;
}

}  // namespace

Plot det_plot(std::string title, const std::vector<DetCurve>& curves) {
  std::vector<double> eers;
  Point least{0.008, 0.008};
  for (const DetCurve& curve : curves) {
    eers.push_back(measure_roc(*curve.roc, {}).eer_interpolated);
    least = {std::clamp(0.8 / curve.roc->points.front().false_alarms, 8e-6, least.x),
             std::clamp(0.8 / curve.roc->points.back().misses, 8e-6, least.y)};
  }
  const double worst = std::ranges::max(eers);
  const double most = worst > 0.4 ? 0.995 : worst > 0.1 ? 0.9 : 0.65;
  Plot plot(std::move(title), Axis::of_rates("False accepts", least.x, most), Axis::of_rates("Misses", least.y, most));
  const double corner = std::max(least.x, least.y);
  plot.line({{corner, corner}, {most, most}}, "#c5cad1", "Equal rates", true);
  for (size_t i = 0; i < curves.size(); ++i) {
    plot.line(det_points(*curves[i].roc, most), curves[i].color,
              fmt::format("{}: EER {}", curves[i].name, percent(eers[i])));
    plot.legend(curves[i].name, curves[i].color);
  }
  return plot;
}

}  // namespace earmark::report
