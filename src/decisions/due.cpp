#include "decisions/due.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "audit/slopes.h"
#include "decisions/over_time.h"

namespace earmark {
namespace {

// Kelly and Harte found that the decay speeds up past 60. A child's voice changes as fast as the child grows.
std::optional<DueReason> by_age(double age_then, double age_now) {
  constexpr double kGrown = 18;
  constexpr double kOld = 60;
  const double years = age_now - age_then;
  if (age_then < kGrown && years >= 1)
    return {
        {"age", fmt::format("was {:.0f} when last enrolled, {:.1f} years ago, and a young voice changes within a year",
                            std::floor(age_then), years)}};
  if (age_now >= kOld && years >= 3)
    return {{"age", fmt::format("is {:.0f}, when voices change faster, and was last enrolled {:.1f} years ago",
                                std::floor(age_now), years)}};
  return std::nullopt;
}

// Matches of one day share its microphone and its cold, so each day counts once.
std::optional<DueReason> by_scores(std::vector<PastMatch> matches, double now, double threshold) {
  constexpr size_t kFewestDays = 5;
  constexpr double kYearsAhead = 1;
  constexpr double kMargin = 1;
  std::ranges::sort(matches, {}, &PastMatch::year);
  LineSums line;
  for (auto first = matches.begin(); first != matches.end();) {
    LineSums day;
    for (const double year = first->year; first != matches.end() && first->year == year; ++first)
      day.add(year, first->rarity);
    line.add(day.mean_x, day.mean_y);
  }
  if (line.count < kFewestDays || !line.has_slope()) return std::nullopt;
  const auto freedom = static_cast<double>(line.count - 2);
  const double error = std::sqrt(std::max(0.0, line.yy - line.slope() * line.xy) / freedom / line.xx);
  const double ahead = std::min(now + kYearsAhead, line.most_x + line.span());
  if (line.slope() + t_reach(freedom) * error >= 0 || line.at(ahead) > threshold + kMargin) return std::nullopt;
  return {{"scores",
           fmt::format(
               "has matched ever more narrowly on {} days: the lead over the threshold has gone from {:.1f} to {:.1f} "
               "deviations",
               line.count, line.at(line.least_x) - threshold, line.at(line.most_x) - threshold)}};
}

}  // namespace

std::vector<DueReason> reasons_to_enroll_again(const LifeSoFar& life, double now, double threshold) {
  // Renewals put it off, but can follow a voice only so far from the supervised recordings.
  constexpr double kYearsOnRenewals = 3 * kYearsUnnoticed;
  std::vector<DueReason> reasons;
  const double latest = std::fmax(life.enrolled, life.renewed);
  if (now - latest >= kYearsUnnoticed || now - life.enrolled >= kYearsOnRenewals)
    reasons.push_back({"elapsed", fmt::format("was last enrolled {:.1f} years ago", now - life.enrolled)});
  if (auto reason = by_age(life.enrolled - life.born, now - life.born);
      reason && (now - latest >= 1 || life.enrolled - life.born < 18))
    reasons.push_back(std::move(*reason));
  if (auto reason = by_scores(life.matches, now, threshold)) reasons.push_back(std::move(*reason));
  return reasons;
}

}  // namespace earmark
