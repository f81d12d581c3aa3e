#include "parsers.h"

#include <gtest/gtest.h>

#include "base/random.h"
#include "base/text.h"

namespace earmark::test {
namespace {

std::string mutated(std::string bytes, Random& random) {
  constexpr std::string_view kTelling = "\t\n\r ,;\"'[]{}-.0129e\\(<:\xff\xc3";
  for (size_t edits = 1 + random.below(3); edits > 0 && !bytes.empty(); --edits) {
    const size_t at = random.below(bytes.size());
    const size_t length = 1 + random.below(12);
    switch (random.below(4)) {
      case 0:
        bytes[at] = kTelling[random.below(kTelling.size())];
        break;
      case 1:
        bytes[at] = static_cast<char>(random.below(256));
        break;
      case 2:
        bytes.erase(at, length);
        break;
      default:
        bytes.insert(at, bytes.substr(random.below(bytes.size()), length));
    }
  }
  return bytes;
}

TEST(Parsers, TakeTheirExamplesAndRefuseDamageWithTheirOwnErrors) {
  Random random(1);
  for (const Parser& parser : parsers()) {
    size_t refused = 0;
    for (const std::string& example : parser.examples()) {
      EXPECT_TRUE(parser.accepts(example)) << parser.name << ": " << printable(example);
      for (int round = 0; round < 60; ++round) {
        const std::string bytes = mutated(example, random);
        EXPECT_NO_THROW(refused += parser.accepts(bytes) ? 0 : 1) << parser.name << ": " << printable(bytes);
      }
    }
    EXPECT_GT(refused, 0) << parser.name;
  }
}

}  // namespace
}  // namespace earmark::test
