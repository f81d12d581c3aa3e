#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/archive.h"
#include "recognizers/recipe.h"
#include "recognizers/recognizer.h"

namespace earmark {

// A recognizer whose scores are normalized against a cohort, if its recipe says so. Copies share their parts.
class System {
 public:
  // Throws ModelError for parts that do not fit.
  System(Archive archive, int threads);

  // An archive with no trained parts yet.
  static Archive archive_for(const SystemRecipe& recipe);

  struct Members {
    std::vector<Print> prints;  // in the roles that the normalizer needs
    Normalizer normalizer;
    std::vector<std::string> lines;  // what the normalizer's channels stand for, from 1
  };

  // The same recognizer under the norm of `recipe`, with this cohort.
  System with_cohort(const SystemRecipe& recipe, Members members) const;

  const SystemRecipe& recipe() const { return recipe_; }
  const Archive& archive() const { return *archive_; }
  const Recognizer& recognizer() const { return *recognizer_; }
  size_t cohort_size() const { return members_->prints.size(); }

  // `lines` has each voice's kind of channel, or is empty.
  std::vector<Print> prepare(std::span<const Clues> voices, Use use, std::span<const std::string_view> lines) const;
  Matrix score(Prints models, Prints tests) const;

 private:
  std::optional<float> own_mean(const Clues& voice) const;

  SystemRecipe recipe_;
  std::shared_ptr<const Archive> archive_;
  std::shared_ptr<const Recognizer> recognizer_;
  std::shared_ptr<const Members> members_;
};

std::vector<const Print*> pointers_to(std::span<const Print> prints);

}  // namespace earmark
