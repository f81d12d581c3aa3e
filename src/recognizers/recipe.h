#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "features/front_end_plan.h"
#include "scoring/normalizer.h"
#include "words/word_recipe.h"

// How a recognizer is made. docs/training.md says what each setting means, under the same names.
namespace earmark {

enum class Augmentation : uint8_t { noise, reverb, telephone, slower, faster };
enum class Scaling : uint8_t { none, center, standard, reliability };
enum class Comparer : uint8_t { cosine, plda, svm };
enum class Scoring : uint8_t { exact, fast };

// The chain that every vector goes through, in this order.
struct BackendPlan {
  Scaling scaling = Scaling::none;
  size_t nap = 0;
  double nap_softness = 0;
  size_t lda = 0;
  bool wccn = false;
  Comparer compare = Comparer::cosine;
  double ridge = 0.1;
  size_t svm_background = 800;

  bool operator==(const BackendPlan&) const = default;
};

struct SystemRecipe {
  std::string method;
  std::string network{};
  FrontEndPlan front_end{};
  FrontEndPlan second_stream{};
  size_t mixtures = 256;
  size_t iterations = 4;
  double temperature = 1;
  double relevance = 16;
  Scoring scoring = Scoring::exact;
  size_t top_n = 5;
  size_t factors = 0;
  size_t channel_factors = 0;
  size_t classes = 4;
  size_t words = 16;
  bool relative = false;
  BackendPlan backend{};
  std::vector<Augmentation> augment{};
  Norm norm = Norm::none;
  size_t cohort = 1000;
  size_t cohort_top = 200;
  std::string norm_column{};
  double clean_weight = 0;  // in a fusion, against the other systems'; if all are 0, they are learned

  // Throws InputError for a setting that is out of range.
  void check() const;
};

// With several systems, their fusion.
struct Recipe {
  static constexpr size_t kMostSystems = 16;

  std::vector<SystemRecipe> systems;
  std::vector<std::string> balance{};
  bool denoise = false;
  std::vector<WordRecipe> words{};  // in place of all the rest
};

nlohmann::json json_of(const FrontEndPlan& plan);
nlohmann::json json_of(const SystemRecipe& recipe);
nlohmann::json json_of(const Recipe& recipe);

// What is left out keeps its default. These throw InputError for an unknown setting or value.
FrontEndPlan front_end_from(const nlohmann::json& json);
SystemRecipe system_recipe_from(const nlohmann::json& json);
Recipe recipe_from(const nlohmann::json& json);

}  // namespace earmark
