#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "recognizers/recipe.h"

// The options that change a front end or a recipe. Every interface offers them from these tables.
namespace earmark::api {

struct Option {
  enum class Kind : uint8_t { number, word, words, flag };

  std::string_view name;
  std::string_view setting;  // as a JSON pointer
  Kind kind;
  std::string_view help;
};

std::span<const Option> front_end_options();
std::span<const Option> system_options();
std::span<const Option> word_options();  // `cohort` and `ridge` serve those too

// By name, as the user typed them; a flag is "true" or "false".
using Options = std::map<std::string, std::string>;

// These throw InputError for an option that is unknown, out of range, or means nothing to the method.
FrontEndPlan with_options(const FrontEndPlan& plan, const Options& options);
Recipe with_options(const Recipe& recipe, const Options& options);

}  // namespace earmark::api
