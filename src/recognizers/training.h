#pragma once

#include <cstddef>
#include <span>

#include "recognizers/model.h"
#include "recognizers/trial_pool.h"

namespace earmark {

constexpr size_t kFewestCohortVoices = 10;
constexpr size_t kMostCohortRecordings = 2400;
constexpr size_t kMostCopiedCohortRecordings = 100;
constexpr size_t kFewestTargetSpeakers = 5;
constexpr double kOldestChild = 12;

// With fewer, pairs of speakers are too few to stand for one stranger in a thousand.
constexpr size_t kFewestVouchingSpeakers = 50;

// How many people speak in the corpus, as far as the model can tell without labels.
double estimate_voices(const Model& model, const Corpus& corpus);

struct Adapted {
  Model model;
  size_t fitted_speakers = 0;  // 0 when the labels did not allow a refit
};

// `base` with a cohort from the corpus, and refitted to it where it has labels.
Adapted adapt(const Model& base, const Corpus& corpus, int threads);

// A model from nothing but labeled corpora, one of which has children and their ages. It always has a cohort.
Model train_model(const Method& method, std::span<const Corpus> corpora, int threads);

}  // namespace earmark
