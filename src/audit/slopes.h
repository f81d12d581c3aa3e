#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "audit/bootstrap.h"

// Straight lines, and figures whose uncertainty is taken over speakers.
namespace earmark {

// NaN where it could not be measured.
struct Measured {
  double value = NAN;
  std::optional<Interval> interval{};

  bool excludes_zero() const { return interval && (interval->low > 0 || interval->high < 0); }
};

// A least-squares line. The products are about the means.
struct LineSums {
  size_t count = 0;
  double mean_x = 0;
  double mean_y = 0;
  double xx = 0;
  double xy = 0;
  double yy = 0;
  double least_x = HUGE_VAL;
  double most_x = -HUGE_VAL;

  void add(double x, double y) { merge({1, x, y, 0, 0, 0, x, x}); }
  void merge(const LineSums& other);

  double span() const { return count == 0 ? 0 : most_x - least_x; }

  // Gaps that are equal but for rounding give no line.
  bool has_slope() const { return span() > 1e-6; }
  double slope() const { return has_slope() ? xy / xx : NAN; }
  double at(double x) const { return mean_y + slope() * (x - mean_x); }
};

// One speaker's share of a ratio of sums. A mean over speakers is such a ratio, and so is their common slope.
struct RatioPart {
  double above = 0;
  double below = 1;

  static RatioPart of_slope(const LineSums& line) {
    return line.has_slope() ? RatioPart{line.xy, line.xx} : RatioPart{0, 0};
  }
};

struct SpeakerRatio : Measured {
  double standard_error = NAN;
  size_t speakers = 0;
};

// With the speaker-clustered error, its factor G / (G - 1), and Student's t on G - 1 degrees of freedom.
SpeakerRatio ratio_over_speakers(std::span<const RatioPart> parts);

// That interval is too narrow when a few speakers carry most of the weight. This one leaves each out in turn, and has
// the degrees of freedom of the equal speakers that they are worth. It needs three who have weight.
Measured jackknifed_ratio(std::span<const RatioPart> parts);

// What 2.5% of Student's t exceeds.
double t_reach(double df);

}  // namespace earmark
