#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "api/models.h"

namespace earmark::api {

// The samples' voiceprints, and after them those of the enrollments that have several or are prepared as a list.
struct Voices {
  std::vector<Voiceprint> prints;
  std::vector<uint32_t> of_enrollments;
  std::vector<bool> unreadable;
  std::vector<Failure> failures;
};

struct VoicesWanted {
  bool raw = false;                                // for scores, with no ratios
  bool listed = false;                             // the enrollments learn from each other
  std::vector<bool> needed{};                      // of the samples; else all are
  std::function<Sound(size_t sample)> sound{};     // heard in place of its file
  std::function<Evidence(size_t sample)> heard{};  // already, by other machines
};

// What a model has to take in to give these samples raw scores. Beside a voice, words move only the ratio.
Needs needs_of_scores(std::span<const Sample> samples);

Ears ears_to_score(const Model& model, bool raw, const std::vector<Sample>& samples, const Settings& settings);

// With no enrollments, each sample serves on either side. Throws InputError if none can be read.
Voices hear_voices_to_score(const std::vector<Sample>& samples, std::span<const Enrollment> enrollments,
                            const Model& model, const VoicesWanted& wanted, const Settings& settings);

}  // namespace earmark::api
