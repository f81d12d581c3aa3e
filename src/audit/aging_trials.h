#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "audit/slopes.h"
#include "data/dating.h"

namespace earmark {

struct DatedTrial {
  uint32_t enrolled;
  uint32_t test;
  double score;
  double gap;  // in years
  bool one_session;
};

// The target trials whose sides have one known speaker, and a date or age each.
struct DatedTrials {
  const Cast& cast;
  const ClassScores& targets;
  const Dating& dating;

  size_t speakers() const { return cast.speakers.size(); }

  template <typename Visit>
  void for_each_of(size_t speaker, Visit visit) const {
    const auto dated = [&](size_t i, uint32_t enrolled, uint32_t test) {
      const double gap = dating.gap(enrolled, test);
      if (cast.speaker_of(test) != speaker || std::isnan(gap)) return;
      visit(DatedTrial{
          enrolled, test, targets.scores[i], gap,
          maybe_one_session(cast.recordings[enrolled].session_name, cast.recordings[test].session_name, gap)});
    };
    targets.for_each(cast.speaker_starts[speaker], cast.speaker_starts[speaker + 1], dated);
  }

  // Whether most trials are listed with their sides swapped too.
  bool listed_both_ways() const;
};

// One speaker's scores against the gap, for one pair of recording years.
struct YearPair {
  LineSums across;  // sessions
  LineSums within;  // one session
  LineSums ages;    // the older side's against the younger's, across sessions; empty if they are not known
};

// By the calendar year, or whole age, of the enrolled side and of the test.
using YearPairs = std::map<std::pair<int, int>, YearPair>;

// Unless `keep_sides`, a score is taken to hold both ways, and the earlier year comes first.
YearPairs year_pairs_of(const DatedTrials& trials, size_t speaker, bool keep_sides);

}  // namespace earmark
