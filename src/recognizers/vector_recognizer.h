#pragma once

#include <memory>
#include <string>

#include "recognizers/methods.h"

namespace earmark {

// All that one vector method has of its own.
class VectorSource {
 public:
  virtual ~VectorSource() = default;

  virtual const Embedder& embedder() const = 0;
  virtual std::string fingerprint() const = 0;
  virtual size_t dimensions() const = 0;

  // From a row of evidence to a row of `dimensions()`, for each.
  virtual Matrix vectors(Matrix evidence) const = 0;
};

// The chain that they share: project, average a speaker's recordings, and compare.
std::unique_ptr<Recognizer> vector_recognizer(std::unique_ptr<VectorSource> source, const BackendPlan& plan,
                                              const Archive& archive, int threads);

void train_backend(const TrainingSet& set, const SystemRecipe& recipe, const VectorSource& source, Archive& archive);

// The row of the table for a method whose `Source` is made from the recipe and the archive. `prepare` trains what that
// needs.
template <typename Source, void (*prepare)(const TrainingSet&, const SystemRecipe&, Archive&)>
Method vector_method(std::string_view name, std::string_view settings) {
  return {name, settings,
          [](const TrainingSet& set, const SystemRecipe& recipe, Archive& archive) {
            prepare(set, recipe, archive);
            train_backend(set, recipe, Source(recipe, archive, set.threads()), archive);
          },
          [](const SystemRecipe& recipe, const Archive& archive, int threads) {
            return vector_recognizer(std::make_unique<Source>(recipe, archive, threads), recipe.backend, archive,
                                     threads);
          }};
}

}  // namespace earmark
