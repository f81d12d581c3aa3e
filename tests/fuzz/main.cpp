// For libFuzzer: PARSER=tables fuzz CORPUS. The parser's examples are added to the corpus.
#include <algorithm>
#include <cstdint>

#include "base/error.h"
#include "base/files.h"
#include "unit/parsers.h"

namespace {

const earmark::test::Parser& chosen_parser() {
  static const auto parsers = earmark::test::parsers();
  static const auto found = std::ranges::find(parsers, earmark::environment("PARSER"), &earmark::test::Parser::name);
  if (found == parsers.end()) throw earmark::InputError("PARSER names none of those in tests/unit/parsers.cpp");
  return *found;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const earmark::Path corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  for (size_t n = 0; const std::string& example : chosen_parser().examples()) {
    earmark::OutputFile file(corpus / fmt::format("example-{}", n++));
    file.write(example);
    file.commit();
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  chosen_parser().accepts({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
