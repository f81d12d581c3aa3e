#pragma once

#include <array>
#include <vector>

#include "audit/aging_trials.h"

// Kelly and Harte's first and fourth experiments: lines through the scores of one year's recordings against those of
// the years after it, or before it. Every slope is per year of gap, so that decay is negative both ways.
namespace earmark {

enum Heading : uint8_t { kForward, kReverse };
constexpr std::array<Heading, 2> kHeadings = {kForward, kReverse};
constexpr std::array<const char*, 2> kHeadingNames = {"forward", "reverse"};

struct AgingLine {
  uint32_t speaker = 0;
  double age = NAN;  // at enrollment
  LineSums across{};
  LineSums with_same_session{};
  std::vector<std::array<double, 2>> years{};  // the mean gap and score of each; not kept for a window
};

// Of the windows that begin in one decade of life.
struct DecadeSlope {
  int from_age;
  double mean_age;
  SpeakerRatio slope;
};

struct HeadingLines {
  std::vector<AgingLine> lines;  // from each speaker's first or last year
  double least_span = 0;         // of the gaps of a line that counts in the means; a shorter one is mostly noise
  SpeakerRatio mean_slope;
  SpeakerRatio mean_slope_with_same_session;
  size_t negative = 0;
  std::vector<AgingLine> windows;  // of four recording years, where ages are known
  std::vector<DecadeSlope> by_age;

  bool counts(const LineSums& line) const { return line.has_slope() && line.span() >= least_span; }

  // Across sessions; NaN for one who has no line that counts.
  double slope_of(uint32_t speaker) const;
};

constexpr double kLeastSpanOfASlope = 5;

std::array<HeadingLines, 2> fit_aging_lines(const DatedTrials& trials);

}  // namespace earmark
