#include "terminal.h"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>

#include "base/text.h"

namespace earmark::cli {
namespace {

using Clock = std::chrono::steady_clock;

struct Bar {
  Clock::time_point next_drawing = Clock::now() + std::chrono::milliseconds(500);
  bool drawn = false;
};

Bar& bar() {
  static Bar only;
  return only;
}

}  // namespace

void print_line(std::string_view text) { std::puts(printable(text).c_str()); }

void complain(std::string_view text) {
  clear_progress();
  std::fflush(stdout);
  std::fprintf(stderr, "earmark: %s\n", printable(text).c_str());
}

void show_progress(std::string_view task, size_t done, size_t total) {
  constexpr size_t kWidth = 30;
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (!on_terminal || Clock::now() < bar().next_drawing) return;
  bar() = {Clock::now() + std::chrono::milliseconds(100), true};
  const std::string filled(kWidth * done / total, '#');
  std::fputs(fmt::format("\r{} [{:<{}}] {}%\x1b[K", task, filled, kWidth, 100 * done / total).c_str(), stderr);
}

void clear_progress() {
  if (std::exchange(bar().drawn, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace earmark::cli
