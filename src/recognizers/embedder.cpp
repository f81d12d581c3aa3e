#include "recognizers/embedder.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace earmark {

std::string Method::fingerprint() const {
  return fmt::format("{}/{}/{}", name, revision, weights ? weights->sha256.substr(0, 16) : "embedded");
}

std::span<const Method> methods() {
  static const std::array table = {campplus_method(), builtin_method()};
  return table;
}

const Method* find_method(std::string_view name) {
  const auto found = std::ranges::find(methods(), name, &Method::name);
  return found == methods().end() ? nullptr : &*found;
}

}  // namespace earmark
