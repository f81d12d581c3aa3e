#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "data/archive.h"
#include "recognizers/recipe.h"
#include "recognizers/recognizer.h"
#include "recognizers/training_set.h"

namespace earmark {

// A kind of recognizer. A new one costs a source file and a row in the table.
struct Method {
  std::string_view name;
  std::string_view settings;  // those that it reads, beside the ones that all do; each between spaces

  // Null where there is nothing to learn.
  void (*train)(const TrainingSet& set, const SystemRecipe& recipe, Archive& archive);
  std::unique_ptr<Recognizer> (*load)(const SystemRecipe& recipe, const Archive& archive, int threads);

  bool reads(std::string_view setting) const;
};

std::span<const Method> methods();

// Throws InputError for an unknown name.
const Method& find_method(std::string_view name);

// Of all that shapes a trained method's evidence.
std::string fingerprint_of(std::string_view kind, const nlohmann::json& settings, std::span<const float> values = {});

Method embedding_method();
Method spectrum_method();
Method vq_method();
Method gmm_method();
Method jfa_method();
Method ivector_method();
Method supervector_method();
Method glds_method();
Method mllr_method();
Method residual_method();
Method prosody_method();

}  // namespace earmark
