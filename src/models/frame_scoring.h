#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "models/gmm.h"

// Scores that take every frame of the test to every model. Results have a row per model and a column per test.
namespace earmark {

// Frames, each with the background's best few mixtures.
struct TopFrames {
  std::span<const float> rows;  // the frame, then the logs of those mixtures' shares
  std::span<const uint32_t> mixtures;
};

// Appends to both.
void keep_top(const Matrix& frames, const Alignment& alignment, size_t top, std::vector<float>& rows,
              std::vector<uint32_t>& mixtures);

// The mean log likelihood ratio of a frame. A model is the offsets of the background's means, in its deviations.
Matrix top_n_ratios(const Gmm& background, std::span<const float* const> models, std::span<const TopFrames> tests,
                    size_t top);

// The mean distance from a frame to the nearest of a codebook's words.
Matrix mean_distortions(std::span<const float* const> codebooks, size_t words, size_t dimensions,
                        std::span<const std::span<const float>> tests);

}  // namespace earmark
