// What bench/python.py holds Python against. Each line of input is "ROUNDS compare A B" or "ROUNDS identify MANIFEST",
// and its answer is the least seconds that one round took, on one thread.
#include <algorithm>
#include <chrono>
#include <iostream>

#include "api/recognize.h"

int main() try {
  using namespace earmark;
  using Clock = std::chrono::steady_clock;
  api::prepare_process();
  const api::Settings settings{.threads = 1, .keep_history = false};
  std::string operation;
  Path first;
  Path second;
  for (int rounds = 0; std::cin >> rounds >> operation >> first && (operation != "compare" || std::cin >> second);) {
    std::chrono::duration<double> least = std::chrono::hours(1);
    for (int round = 0; round < rounds; ++round) {
      const Clock::time_point start = Clock::now();
      if (operation == "compare") {
        api::compare(first, second, settings);
      } else {
        api::identify({.sources = {.manifest = first}}, settings);
      }
      least = std::min<std::chrono::duration<double>>(least, Clock::now() - start);
    }
    std::cout << least.count() << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
