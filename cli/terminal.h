#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string_view>
#include <utility>

namespace earmark::cli {

// One line on standard output, with any control characters in it made harmless.
void print_line(std::string_view text);

template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  print_line(fmt::format(format, std::forward<Args>(args)...));
}

// One line on standard error.
void complain(std::string_view text);

// Drawn on standard error, if that is a terminal and the work has gone on for a moment.
void show_progress(std::string_view task, size_t done, size_t total);
void clear_progress();

}  // namespace earmark::cli
