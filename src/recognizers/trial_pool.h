#pragma once

#include <cstddef>
#include <vector>

#include "recognizers/copies.h"
#include "recognizers/model.h"

namespace earmark {

struct HeardSample {
  Sample sample;
  Copies copies;
};

// Recordings from one source. Trials stay within a corpus, since strangers from two would be too easy to tell apart.
struct Corpus {
  std::vector<HeardSample> samples;  // each with a usable original
  bool same_session = false;         // whether a target trial may come from one session
  double share = 1;                  // of a calibration's trials
};

// The voiceprints that calibration's trials are drawn from: every copy of every recording, and groups of recordings.
class TrialPool {
 public:
  TrialPool(const Model& model, const Corpus& corpus, uint64_t seed);

  double share() const { return share_; }
  size_t speakers() const { return speakers_.size(); }

  // Those who have a pair of recordings for a target trial.
  size_t target_speakers() const;

  // Against the model's cohort, whose members' speakers are given.
  void place(const Model& model, const std::vector<const std::string*>& member_speakers, int threads);

  using Scorer = double (*)(const Voiceprint&, const Voiceprint&);

  // Adds about this many trials of each class, which point into the pool.
  void draw(Scorer scorer, size_t targets, size_t nontargets, CalibrationTrials& trials) const;

 private:
  struct Side {
    Voiceprint voiceprint;
    std::vector<const Sample*> samples;
  };

  struct Speaker {
    std::array<std::vector<Side>, kCopies> singles;
    std::array<std::vector<Side>, kCopies> groups;
    bool has_targets = false;
  };

  bool can_pair(const Side& enrolled, const Side& test) const;

  bool same_session_;
  double share_;
  uint64_t seed_;
  std::vector<Speaker> speakers_;
};

}  // namespace earmark
