#include "audit/slopes.h"

#include <algorithm>

#include "math/distributions.h"

namespace earmark {
namespace {

RatioPart sum_of_parts(std::span<const RatioPart> parts) {
  RatioPart total{0, 0};
  for (const RatioPart& part : parts) total = {total.above + part.above, total.below + part.below};
  return total;
}

size_t parts_with_weight(std::span<const RatioPart> parts) {
  return static_cast<size_t>(std::ranges::count_if(parts, [](const RatioPart& part) { return part.below > 0; }));
}

Interval about(double value, double reach) { return {value - reach, value + reach}; }

}  // namespace

void LineSums::merge(const LineSums& other) {
  if (other.count == 0) return;
  const double share = static_cast<double>(other.count) / static_cast<double>(count + other.count);
  const double weight = static_cast<double>(count) * share;
  const double dx = other.mean_x - mean_x;
  const double dy = other.mean_y - mean_y;
  *this = {count + other.count,
           mean_x + share * dx,
           mean_y + share * dy,
           xx + other.xx + weight * dx * dx,
           xy + other.xy + weight * dx * dy,
           yy + other.yy + weight * dy * dy,
           std::min(least_x, other.least_x),
           std::max(most_x, other.most_x)};
}

double t_reach(double df) {
  const double x = beta_quantile(df / 2, 0.5, 0.05);
  return std::sqrt(df * (1 - x) / x);
}

SpeakerRatio ratio_over_speakers(std::span<const RatioPart> parts) {
  const RatioPart total = sum_of_parts(parts);
  SpeakerRatio ratio{.speakers = parts.size()};
  if (total.below == 0) return ratio;
  ratio.value = total.above / total.below;
  if (parts_with_weight(parts) < 2) return ratio;
  double squares = 0;
  for (const RatioPart& part : parts) squares += std::pow(part.above - ratio.value * part.below, 2);
  const auto count = static_cast<double>(parts.size());
  ratio.standard_error = std::sqrt(squares * count / (count - 1)) / total.below;
  ratio.interval = about(ratio.value, t_reach(count - 1) * ratio.standard_error);
  return ratio;
}

Measured jackknifed_ratio(std::span<const RatioPart> parts) {
  const RatioPart total = sum_of_parts(parts);
  Measured ratio{total.below == 0 ? NAN : total.above / total.below};
  const auto count = static_cast<double>(parts_with_weight(parts));
  if (count < 3) return ratio;
  double squares = 0;
  double concentration = 0;
  for (const RatioPart& part : parts) {
    squares += std::pow((total.above - part.above) / (total.below - part.below) - ratio.value, 2);
    concentration += std::pow(part.below / total.below, 2);
  }
  const double df = std::max(1.0, 1 / concentration - 1);
  ratio.interval = about(ratio.value, t_reach(df) * std::sqrt(squares * (count - 1) / count));
  return ratio;
}

}  // namespace earmark
