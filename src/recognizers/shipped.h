#pragma once

#include <span>
#include <string_view>

namespace earmark {

// A model file that is built into the program.
struct ShippedModel {
  std::string_view name;
  std::string_view summary;
  std::string_view license;
  std::string_view (*bytes)();
};

constexpr std::string_view kDefaultForWords = "prose";

// The default for voices comes first.
std::span<const ShippedModel> shipped_models();

// Null for an unknown name.
const ShippedModel* find_shipped(std::string_view name);

}  // namespace earmark
