#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

namespace earmark::report {

struct Sentences {
  std::vector<std::string> all;

  template <typename... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    all.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  void add_all(const std::vector<std::string>& more) { all.insert(all.end(), more.begin(), more.end()); }
};

}  // namespace earmark::report
