#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "recognizers/copies.h"
#include "recognizers/model.h"

namespace earmark {

struct HeardSample {
  Sample sample;
  Copies copies;
  bool copied = true;  // else only the original was heard
};

// Recordings from one source. Trials stay within a corpus, since strangers from two would be too easy to tell apart.
struct Corpus {
  std::vector<HeardSample> samples;  // each with a usable original
  bool same_session = false;         // whether a target trial may come from one session
  bool learners = false;             // whether its speakers, children among them, speak a second language
  double share = 1;                  // of a calibration's trials
};

// The voiceprints that calibration's trials are drawn from: every copy of every recording, and groups of recordings.
class TrialPool {
 public:
  struct Draw {
    double targets;
    double nontargets;
    uint64_t seed;
    int threads;
  };

  TrialPool(const Model& model, const Corpus& corpus, uint64_t seed);

  size_t speakers() const { return speakers_.size(); }

  // Those who have a pair of recordings for a target trial.
  size_t target_speakers() const;

  // Adds the corpus's share of the trials of each class, which point into the pool, among the speakers that are
  // `chosen`. With a cohort, they are scored against it.
  void draw(const Model& model, const std::function<bool(const std::string& speaker)>& chosen, const Draw& how,
            CalibrationTrials& trials);

 private:
  struct Side {
    Voiceprint voiceprint;
    std::vector<const Sample*> samples;
  };

  struct Speaker {
    std::string name;
    std::array<std::vector<Side>, kCopies> singles;
    std::array<std::vector<Side>, kCopies> groups;
    bool has_targets = false;
  };

  bool can_pair(const Side& enrolled, const Side& test) const;

  const Corpus* corpus_;
  std::vector<Speaker> speakers_;
};

}  // namespace earmark
