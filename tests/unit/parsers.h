#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// The parsers that we wrote, for the fuzzer and for the seeded tests.
namespace earmark::test {

struct Parser {
  std::string_view name;
  // False if every reader refused the bytes with one of Earmark's own errors. Anything else that is thrown is a fault.
  bool (*accepts)(std::string_view bytes);
  std::vector<std::string> (*examples)();
};

std::span<const Parser> parsers();

}  // namespace earmark::test
