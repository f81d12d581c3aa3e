#pragma once

#include <string_view>

#include "base/error.h"

namespace earmark {

// Throws InputError unless the setting is from `least` to `most`.
template <typename Number>
void require_range(std::string_view setting, Number value, double least, double most) {
  if (!(static_cast<double>(value) >= least && static_cast<double>(value) <= most)) {
    throw InputError("{} is {}, and has to be from {:g} to {:g}", setting, value, least, most);
  }
}

}  // namespace earmark
