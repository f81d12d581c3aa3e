#include "words/word_recognizer.h"

#include <algorithm>
#include <array>

#include "base/error.h"

namespace earmark {

bool WordMethod::reads(std::string_view setting) const {
  return setting == "method" || setting == "cues" || setting == "equal_weight" ||
         settings.contains(fmt::format(" {} ", setting));
}

const WordMethod& find_word_method(std::string_view name) {
  static const std::array table = {ngram_method(), transcript_method(), prose_method()};
  const auto found = std::ranges::find(table, name, &WordMethod::name);
  if (found == table.end()) throw InputError("there is no method '{}' for words", name);
  return *found;
}

}  // namespace earmark
