#pragma once

#include <cstddef>
#include <vector>

#include "recognizers/speech_bank.h"

namespace earmark {

// Speakers dealt into folds, each of which can be held out in turn.
struct Folds {
  static constexpr size_t kCount = 3;

  // Recordings with no label are in a fold after these, which is never held out.
  Folds(std::vector<Sample> samples, bool same_session_counts);

  std::vector<SpeechBank::Entry> entries;  // by fold, then by speaker
  size_t speakers = 0;                     // with labels
  size_t target_speakers = 0;              // who have two recordings to compare

  // Enough of a fold's recordings to calibrate on: a few of each speaker's, from as many sessions as there are.
  std::vector<Sample> to_calibrate_on(size_t fold) const;
};

}  // namespace earmark
