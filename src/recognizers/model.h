#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "recognizers/embedder.h"
#include "recognizers/evidence.h"
#include "scoring/calibration.h"
#include "scoring/cohort.h"
#include "scoring/voice_cue.h"

namespace earmark {

// One or more recordings of one person, ready to be scored by one model.
struct Voiceprint {
  std::vector<float> embedding;  // of unit length; empty when no recording was usable
  Conditions conditions;
  Traits traits{};
  Placement placement{};
  bool covered = false;  // by the model's cohort

  bool usable() const { return !embedding.empty(); }
};

struct Comparison : Meaning {
  double score = 0;  // the cosine, or with a cohort its adaptive S-norm
};

// All that turns evidence into calibrated comparisons. It holds no network, so stored evidence needs no weights.
struct Model {
  std::string name;  // the method's, or the file's path
  const Method* method = nullptr;
  VoiceCue child_cue{};
  VoiceCue learner_cue{};
  Calibration plain{};       // for cosines
  Calibration normalized{};  // for scores normalized by a cohort
  std::optional<Cohort> cohort{};
  // Whether `normalized` was fitted with this very cohort, on enough speakers to stand for a false-accept rate.
  bool vouched = false;
  std::vector<std::string> training_speakers{};

  // Evidence that is not usable is passed over.
  Voiceprint enroll(std::span<const Evidence* const> recordings) const;
  Voiceprint enroll(const Evidence& recording) const;

  // The two steps of `enroll`.
  Voiceprint combine(std::span<const Evidence* const> recordings) const;
  void place(Voiceprint& voiceprint) const;

  // A user's cohort holds the very people who are then tested. They are found as any match is.
  Cohort::IsSelf self_test(const Traits& voice) const;

  // Both are usable. The order does not matter.
  Comparison compare(const Voiceprint& a, const Voiceprint& b) const;

  // What `normalized`, or without a cohort `plain`, is a calibration of.
  double calibration_input(const Voiceprint& a, const Voiceprint& b) const;
};

}  // namespace earmark
