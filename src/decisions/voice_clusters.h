#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "recognizers/model.h"

namespace earmark {

// A second or two of a conversation.
struct Snippet {
  Evidence evidence;
  double seconds = 0;  // that it stands for; it may have been heard with some of its neighbors'
  bool after_pause = false;
};

// Each snippet's voice, numbered from 0 as they first speak. The snippets are in order, and the model is calibrated.
std::vector<uint32_t> cluster_voices(const Model& model, std::span<const Snippet> snippets, int threads);

// Average linkage: joins the two groups whose members' `likeness` is highest on average, while that is above `least`.
// The matrix is square and symmetric.
std::vector<std::vector<size_t>> group_by_likeness(Matrix likeness, double least);

// The same, by the log ratios between voiceprints that serve on either side. Each one's group, numbered from 0 as they
// first come.
std::vector<uint32_t> group_voiceprints(const Model& model, std::span<const Voiceprint> voiceprints, double least_llr,
                                        int threads);

// The voice at each step that makes the sum of `ratios` (a row for each step) highest, less the `costs` of the steps at
// which it changes.
std::vector<uint32_t> likeliest_voices(const Matrix& ratios, std::span<const float> costs);

}  // namespace earmark
