#include "audit/aging_lines.h"

#include <algorithm>
#include <set>
#include <utility>

#include "math/hypothesis.h"

namespace earmark {
namespace {

constexpr size_t kYearsOfAWindow = 4;

struct Career {
  uint32_t speaker;
  bool sides_kept;
  YearPairs pairs;

  std::vector<int> years(Heading heading) const {
    std::set<int> seen;
    for (const auto& [sides, pair] : pairs) seen.insert({sides.first, sides.second});
    return heading == kForward ? std::vector(seen.begin(), seen.end()) : std::vector(seen.rbegin(), seen.rend());
  }

  // Enrolled in the first of `tested`.
  AgingLine line(std::span<const int> tested, Heading heading) const {
    AgingLine fitted{speaker};
    LineSums ages;
    for (const int year : tested) {
      const bool swapped = !sides_kept && year < tested.front();
      const auto found = pairs.find(swapped ? std::pair(year, tested.front()) : std::pair(tested.front(), year));
      if (found == pairs.end()) continue;
      const YearPair& pair = found->second;
      fitted.across.merge(pair.across);
      fitted.with_same_session.merge(pair.within);
      ages.merge(pair.ages);
      if (pair.across.count > 0) fitted.years.push_back({pair.across.mean_x, pair.across.mean_y});
    }
    fitted.with_same_session.merge(fitted.across);
    if (ages.count > 0) fitted.age = heading == kForward ? ages.mean_x : ages.mean_y;
    return fitted;
  }
};

void average_lines(HeadingLines& found) {
  if (found.lines.empty()) return;
  std::vector<double> spans;
  spans.reserve(found.lines.size());
  for (const AgingLine& line : found.lines) spans.push_back(line.with_same_session.span());
  std::ranges::sort(spans);
  found.least_span = std::min(kLeastSpanOfASlope, sorted_quantile(spans, 0.5) / 2);
  const auto slopes_of = [&](LineSums AgingLine::* sums) {
    std::vector<RatioPart> slopes;
    for (const AgingLine& line : found.lines) {
      if (found.counts(line.*sums)) slopes.push_back({(line.*sums).slope()});
    }
    return slopes;
  };
  const std::vector<RatioPart> slopes = slopes_of(&AgingLine::across);
  found.mean_slope = ratio_over_speakers(slopes);
  found.negative = std::ranges::count_if(slopes, [](const RatioPart& slope) { return slope.above < 0; });
  found.mean_slope_with_same_session = ratio_over_speakers(slopes_of(&AgingLine::with_same_session));
}

void average_windows(HeadingLines& found) {
  std::map<int, std::map<uint32_t, RatioPart>> decades;
  std::map<int, std::vector<double>> ages;
  for (const AgingLine& window : found.windows) {
    const int from_age = 10 * static_cast<int>(window.age / 10);
    RatioPart& part = decades[from_age].try_emplace(window.speaker, RatioPart{0, 0}).first->second;
    part = {part.above + window.across.xy, part.below + window.across.xx};
    ages[from_age].push_back(window.age);
  }
  for (const auto& [from_age, speakers] : decades) {
    std::vector<RatioPart> parts;
    for (const auto& [speaker, part] : speakers) parts.push_back(part);
    found.by_age.push_back({from_age, mean_of(ages[from_age]), {jackknifed_ratio(parts), NAN, parts.size()}});
  }
}

}  // namespace

double HeadingLines::slope_of(uint32_t speaker) const {
  const auto found = std::ranges::lower_bound(lines, speaker, {}, &AgingLine::speaker);
  return found != lines.end() && found->speaker == speaker && counts(found->across) ? found->across.slope() : NAN;
}

std::array<HeadingLines, 2> fit_aging_lines(const DatedTrials& trials) {
  std::array<HeadingLines, 2> found;
  const bool sides_kept = trials.listed_both_ways();
  for (uint32_t speaker = 0; speaker < trials.speakers(); ++speaker) {
    const Career career{speaker, sides_kept, year_pairs_of(trials, speaker, sides_kept)};
    for (const Heading heading : kHeadings) {
      const std::vector<int> years = career.years(heading);
      if (AgingLine line = career.line(years, heading); line.with_same_session.has_slope())
        found[heading].lines.push_back(std::move(line));
      for (size_t first = 0; first + kYearsOfAWindow <= years.size(); ++first) {
        AgingLine window = career.line(std::span(years).subspan(first, kYearsOfAWindow), heading);
        if (std::exchange(window.years, {}).size() >= 2 && window.across.has_slope() && !std::isnan(window.age))
          found[heading].windows.push_back(std::move(window));
      }
    }
  }
  for (HeadingLines& lines : found) {
    average_lines(lines);
    average_windows(lines);
  }
  return found;
}

}  // namespace earmark
