#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace earmark {

// For JSON from outside. Copying and printing it recurse, so nesting past 32 levels is an InputError.
nlohmann::json parse_json(std::string_view text);

}  // namespace earmark
