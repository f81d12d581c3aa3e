#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/aging_lines.h"
#include "audit/aging_sessions.h"
#include "audit/aging_turn.h"

// How target scores fall with the years between their sides. Scores rise with likeness, and slopes are per year.
namespace earmark {

// Least squares with an intercept for each speaker.
struct CommonSlope {
  size_t trials = 0;
  SpeakerRatio slope;
  Measured jackknifed;

  bool claimed() const { return slope.excludes_zero() && jackknifed.excludes_zero(); }
  bool decays() const { return claimed() && slope.value < 0; }
};

struct GapErrors {
  double from = 0;  // years
  double to = 0;
  LineSums trials{};  // score against gap
  SpeakerRatio mean_score{};
  SpeakerRatio miss_rate{};
};

struct SpeakerAging {
  static constexpr size_t kLeastTrials = 10;

  std::string name;
  LineSums across;  // score against gap, across sessions
  double youngest = NAN;
  double oldest = NAN;

  bool has_own_slope() const { return across.count >= kLeastTrials && across.span() >= kLeastSpanOfASlope; }
};

struct Aging {
  std::string columns;  // that dated the recordings
  std::vector<std::string> notes;
  bool has_ages = false;
  bool sessions_known = true;
  size_t undated_trials = 0;
  size_t same_session_trials = 0;
  double longest_gap = 0;
  double threshold = NAN;  // of the misses
  double mean_nontarget = NAN;

  CommonSlope within_speaker;
  CommonSlope with_same_session;
  std::vector<SpeakerAging> speakers;  // all of the table's
  SpeakerRatio mean_slope;             // of those that have their own
  size_t negative_slopes = 0;
  std::vector<GapErrors> by_gap;  // the bands that have trials

  std::array<HeadingLines, 2> headings;
  SessionVariability sessions;
  TurnSearch turn;
};

// Throws InputError unless some speaker's target trials differ in their gap. `threshold` may be NaN.
Aging measure_aging(const ScoreTable& table, double threshold, const Resampling& resampling);

// Nothing where no speaker's trials differ in their gap.
std::optional<Aging> aging_if_dated(const ScoreTable& table, double threshold, const Resampling& resampling);

}  // namespace earmark
