#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/trials.h"
#include "hearing/evidence.h"
#include "hearing/extractor.h"
#include "recognizers/system.h"
#include "scoring/calibration.h"
#include "scoring/cohort.h"
#include "scoring/gap_calibration.h"
#include "scoring/voice_cue.h"
#include "words/word_model.h"

namespace earmark {

// Of one person. Evidence that is not usable is passed over.
using Recordings = std::vector<const Evidence*>;

// One or more recordings or texts of one person, ready to be scored by one model.
struct Voiceprint {
  std::vector<Print> prints;  // one for each system; none when no recording was usable
  Conditions conditions;
  Traits traits{};
  Placement placement{};
  bool covered = false;   // by the model's cohort
  float strangeness = 0;  // to that cohort

  Wordprint words{};

  // Only answers set these, so that scores do not depend on dates. decisions/over_time.h says what they do.
  double year = NAN;
  std::shared_ptr<const Voiceprint> anchor{};  // of the supervised recordings alone, where there are renewals too
  double leeway = 0;

  bool has_voice() const { return !prints.empty(); }
  bool has_words() const { return !words.prints.empty(); }
};

inline bool share_voice(const Voiceprint& a, const Voiceprint& b) { return a.has_voice() && b.has_voice(); }
inline bool share_words(const Voiceprint& a, const Voiceprint& b) { return a.has_words() && b.has_words(); }
inline bool comparable(const Voiceprint& a, const Voiceprint& b) { return share_voice(a, b) || share_words(a, b); }

// `llr` and `rarity` are NaN if the model is not calibrated.
struct Comparison : Meaning {
  // Of the voices if both have one, else of the words: the system's or the fusion's, or with a centered cohort its
  // adaptive S-norm.
  double score = 0;

  // The shares of `llr`; NaN for one that had no say.
  double voice_llr = NAN;
  double words_llr = NAN;

  // Where both sides have a date.
  double gap_years = NAN;
  double llr_without_gap = NAN;
};

// All that turns evidence into calibrated comparisons. Stored evidence needs no network's weights.
struct Model {
  std::string name;               // a shipped model's, or the file's path
  std::vector<System> systems{};  // of voices; none in a model of words alone
  std::vector<float> fusion{};    // weights of `fusion_row`, for one system too; without them, scores are averaged
  bool denoise = false;
  VoiceCue child_cue{};
  VoiceCue learner_cue{};
  std::optional<Calibration> plain{};  // of what `fuse` gives

  // A bare network can have each voice centered on a cohort. `normalized` is the calibration of what that gives.
  Calibration normalized{};
  std::optional<Cohort> cohort{};
  // Whether the calibration was fitted with this very cohort, on enough speakers to stand for a false-accept rate.
  bool vouched = false;
  std::vector<std::string> training_speakers{};
  GapCalibration gaps{};

  std::shared_ptr<const WordModel> words{};
  Joint joint{};

  bool calibrated() const;
  Embedders embedders() const;

  // Evidence may be used only where this is the same.
  std::string fingerprint() const;

  // A pretrained network's cosine, with no back end, norm or fusion.
  bool is_bare_network() const;

  // In batches that do not depend on the threads.
  std::vector<Voiceprint> enroll(std::span<const Recordings> people, Use use, int threads,
                                 const KnownTexts* known = nullptr) const;
  Voiceprint enroll(const Recordings& recordings, Use use = Use::both) const;

  // The part of that which reads. People who are enrolled together `as_model` are a list, and learn from each other.
  void add_words(std::span<const Writings> people, const Preparation& how, std::span<Voiceprint> voiceprints) const;

  // The conditions and traits alone.
  Voiceprint describe(const Recordings& recordings) const;

  // A user's cohort holds the very people who are then tested. They are found as any match is.
  Cohort::IsSelf self_test(const Traits& voice) const;

  // A row for each trial and a column for each system, those of voices first. It is zero where a side lacks what that
  // takes.
  Matrix system_scores(std::span<const Voiceprint> enrolled, std::span<const Voiceprint> tests,
                       std::span<const Trial> trials, int threads = 1) const;

  // In these, the sides are comparable, and `scores` is their trial's row.
  Comparison compare(const Voiceprint& enrolled, const Voiceprint& test, std::span<const float> scores) const;
  Comparison compare(const Voiceprint& enrolled, const Voiceprint& test) const;
  double score(const Voiceprint& enrolled, const Voiceprint& test, std::span<const float> scores) const;

  // Nothing where the words say nothing that can be trusted.
  std::optional<Meaning> words_beside_voice(const Voiceprint& enrolled, const Voiceprint& test,
                                            std::span<const float> scores) const;

  // In the rest, `scores` are those of the voices alone.
  Comparison compare_voices(const Voiceprint& enrolled, const Voiceprint& test, std::span<const float> scores) const;
  double voice_score(const Voiceprint& enrolled, const Voiceprint& test, std::span<const float> scores) const;

  // What `normalized`, or without a cohort `plain`, is a calibration of.
  double calibration_input(const Voiceprint& enrolled, const Voiceprint& test, std::span<const float> scores) const;

  double fuse(std::span<const float> scores, const Traits& a, const Traits& b) const;
};

// A trial is clean, or has one or both sides by telephone, or else in noise. A system that never heard such a fault is
// not a little worse on it but wild, so its score has a weight for each kind of trial.
constexpr size_t kTrialKinds = 5;

// Each system's score times the trial's share in each kind, and then the shares but the first.
constexpr size_t fusion_size(size_t systems) { return kTrialKinds * systems + kTrialKinds - 1; }
void fusion_row(std::span<const float> scores, const Traits& a, const Traits& b, std::span<float> row);

}  // namespace earmark
