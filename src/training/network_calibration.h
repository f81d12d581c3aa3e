#pragma once

#include <cstddef>
#include <span>

#include "recognizers/model.h"
#include "training/fitting.h"

// The calibration of a bare network, with each voice centered on a cohort, and that of the models that ship.
namespace earmark {

constexpr size_t kFewestCohortVoices = 10;
constexpr size_t kMostCohortRecordings = 2400;
constexpr size_t kMostCopiedCohortRecordings = 100;

constexpr double kOldestChild = 12;

// How many people speak in the corpus, as far as the model can tell without labels.
double estimate_voices(const Model& model, const Corpus& corpus);

struct Adapted {
  Model model;
  size_t fitted_speakers = 0;  // 0 when the labels did not allow a refit
};

// `base` with a cohort from the corpus, and refitted to it where it has labels.
Adapted adapt(const Model& base, const Corpus& corpus, int threads);

// Calibrates `model`, which has only its systems, on labeled corpora. One of those has children and their ages. A bare
// network also gets a cohort.
Model calibrate_to_ship(Model model, std::span<const Corpus> corpora, int threads);

}  // namespace earmark
