#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "training/trial_pool.h"

// What every way of calibrating shares.
namespace earmark {

constexpr size_t kFewestTargetSpeakers = 5;

// With fewer, pairs of speakers are too few to stand for one stranger in a thousand.
constexpr size_t kFewestVouchingSpeakers = 50;

// Sets the model's fusion, and each trial's score to what that gives.
void fit_fusion_of(Model& model, PooledTrials& trials);

void add_training_speakers(Model& model, std::span<const std::string> names);

}  // namespace earmark
