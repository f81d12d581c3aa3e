#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "base/progress.h"
#include "data/sample.h"
#include "words/word_model.h"

namespace earmark {

struct WordSample {
  Sample sample;
  Text text;
};

struct WordJob {
  std::vector<WordSample> samples;

  // With `learns`, it is called with each part of the speakers in turn, and the rest calibrate. Else all of them do.
  std::function<std::vector<WordSystem>(std::span<const LabeledText>)> make_systems{};
  bool learns = true;

  bool calibrate = true;
  bool same_session = false;  // whether a target trial may come from one session
  int threads = 1;
  OnProgress on_progress{};
};

struct TrainedWords {
  WordModel model;
  size_t speakers = 0;
  size_t held_out_speakers = 0;  // 0 if there were too few to calibrate on
};

TrainedWords train_words(const WordJob& job);

}  // namespace earmark
