#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace earmark {

enum class Decision : uint8_t { match, no_match, cannot_tell };

constexpr std::array<std::string_view, 3> kDecisionNames = {"match", "no_match", "cannot_tell"};

constexpr std::string_view to_string(Decision decision) { return kDecisionNames[static_cast<size_t>(decision)]; }

}  // namespace earmark
