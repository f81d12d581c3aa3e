#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/archive.h"
#include "models/projections.h"
#include "recognizers/recipe.h"

namespace earmark {

// What a `BackendPlan` learns from labeled vectors.
struct Backend {
  std::vector<Projection> steps;
  size_t dimensions = 0;  // after them
  Projection plda_axes{.unit_length = false};
  std::vector<float> plda_between{};
  Matrix svm_background{};

  // The rows start with a few of each speaker's.
  static Backend fit(Matrix vectors, std::span<const uint32_t> speakers, const BackendPlan& plan, int threads);

  void save(Archive& archive) const;
  static Backend load(const Archive& archive, size_t dimensions);
};

}  // namespace earmark
