#pragma once

#include <cstdint>

namespace earmark {

// Many scores are not symmetric, and each side of a trial has its own costly preparation.
enum class Use : uint8_t { as_model, as_test, both };

}  // namespace earmark
