#pragma once

#include <string>

#include "hearing/frame_embedder.h"
#include "models/statistics_row.h"
#include "models/subspace.h"
#include "recognizers/methods.h"

// The universal background model, and what the methods that stand on it share.
namespace earmark {

// By EM, from one Gaussian that is split again and again. It learns from the originals alone.
void train_background(const TrainingSet& set, const SystemRecipe& recipe, Archive& archive);

Gmm load_background(const SystemRecipe& recipe, const Archive& archive);

// Of the posteriors that a recording's statistics are made of, as a share of the frame's best.
constexpr double kLeastPosteriorShare = 1e-3;

// Keeps a recording's row of statistics.
class StatisticsEmbedder : public FrameEmbedder {
 public:
  StatisticsEmbedder(const SystemRecipe& recipe, const Archive& archive)
      : StatisticsEmbedder(recipe, load_background(recipe, archive)) {}

  const Gmm& background() const { return background_; }
  StatisticsLayout layout() const { return StatisticsLayout::of(background_); }
  const std::string& fingerprint() const { return fingerprint_; }

 private:
  StatisticsEmbedder(const SystemRecipe& recipe, Gmm background);

  std::vector<float> of_frames(const Matrix& frames) const override;

  Gmm background_;
  Aligner aligner_;
  Matrix scales_;
  std::string fingerprint_;
};

struct SubspaceData {
  std::string name;  // of all that the rows depend on
  size_t count;
  std::function<Matrix(size_t first, size_t end)> rows;
};

// The basis that EM finds for these rows of statistics.
Matrix train_subspace(const TrainingSet& set, const SubspaceData& data, StatisticsLayout layout, size_t rank,
                      size_t iterations);

// Every item of `heard`, which outlives the result.
SubspaceData all_rows(const Heard& heard, std::string name, int threads);

}  // namespace earmark
