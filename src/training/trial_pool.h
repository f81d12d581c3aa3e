#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "hearing/copies.h"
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
  bool copied = true;                // false for arrays, which cannot be made worse
  double share = 1;                  // of a calibration's trials
};

// With each system's score for each trial, in the same order.
struct PooledTrials : CalibrationTrials {
  Matrix target_scores;
  Matrix nontarget_scores;
};

// The voices that calibration's trials are drawn from: every copy of every recording, and groups of recordings.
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
            PooledTrials& trials);

 private:
  struct Side {
    std::pair<size_t, size_t> place;  // its copy, and its number in the pool
    Recordings recordings{};
    Traits traits{};
    std::vector<const Sample*> samples{};
  };

  struct Speaker {
    std::string name;
    std::array<std::vector<Side>, kCopies> singles;
    std::array<std::vector<Side>, kCopies> groups;
    bool has_targets = false;
  };

  bool can_pair(const Side& enrolled, const Side& test) const;
  static void score(const Model& model, std::span<const std::pair<const Side*, const Side*>> pairs, size_t targets,
                    bool cued, int threads, PooledTrials& trials);

  const Corpus* corpus_;
  std::vector<Speaker> speakers_;
};

}  // namespace earmark
