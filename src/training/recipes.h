#pragma once

#include <span>
#include <string_view>

#include "recognizers/recipe.h"

namespace earmark {

struct NamedRecipe {
  std::string_view name;
  std::string_view summary;
  Recipe recipe;
};

// What `train` takes by name. The one to recommend comes first.
std::span<const NamedRecipe> named_recipes();

// Null for an unknown name.
const Recipe* find_recipe(std::string_view name);

}  // namespace earmark
