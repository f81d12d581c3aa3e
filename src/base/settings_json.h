#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <span>
#include <string_view>

#include "base/error.h"

// Reading settings from JSON strictly.
namespace earmark {

// The words are in the order of the enumeration.
#define EARMARK_WORDS(Enum, ...)                                                                           \
  constexpr std::array kWordsOf##Enum = std::to_array<std::string_view>({__VA_ARGS__});                    \
  static void to_json(nlohmann::json& to, Enum value) { to = kWordsOf##Enum[static_cast<size_t>(value)]; } \
  static void from_json(const nlohmann::json& from, Enum& value) {                                         \
    value = static_cast<Enum>(index_of_word(from, kWordsOf##Enum));                                        \
  }

inline size_t index_of_word(const nlohmann::json& word, std::span<const std::string_view> words) {
  const auto found = std::ranges::find(words, word.is_string() ? word.get<std::string>() : "");
  if (found == words.end()) throw InputError("{} is not one of {}", word.dump(), fmt::join(words, ", "));
  return static_cast<size_t>(found - words.begin());
}

// Reading passes over an unknown key and rounds a fraction, which writing again brings to light.
inline void refuse_changes(const nlohmann::json& given, const nlohmann::json& kept) {
  if (!given.is_object()) throw InputError("{} has to be settings in braces", given.dump());
  for (const auto& [key, value] : given.items()) {
    if (!kept.contains(key)) throw InputError("there is no setting '{}'", key);
    if (kept[key].is_object()) {
      refuse_changes(value, kept[key]);
    } else if (kept[key].is_array() && !kept[key].empty() && kept[key].front().is_object()) {
      for (size_t i = 0; i < value.size(); ++i) refuse_changes(value[i], kept[key][i]);
    } else if (kept[key].dump() != value.dump() && !(kept[key].is_number_float() && value.is_number())) {
      throw InputError("{} cannot be {}", key, value.dump());
    }
  }
}

template <typename Settings>
Settings checked(const nlohmann::json& given) try {
  auto settings = given.get<Settings>();
  refuse_changes(given, nlohmann::json(settings));
  settings.check();
  return settings;
} catch (const nlohmann::json::exception& error) {
  throw InputError("a setting has a value of the wrong kind ({})", error.what());
}

}  // namespace earmark
