#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

// What the writers of JSON share.
namespace earmark::api {

using Json = nlohmann::ordered_json;

// A file's name need not be UTF-8.
inline std::string text_of(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

inline double rounded(double value) { return std::round(value * 100) / 100; }

struct Failure;
Json json_of(const std::vector<Failure>& failures);

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

}  // namespace earmark::api
