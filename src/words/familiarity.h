#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "words/word_recognizer.h"

namespace earmark {

// A calibration holds for texts of the kind that it was fitted on. Two texts in another language or genre would seem
// alike for that alone, and their commonest tokens give them away.
struct Familiarity {
  static Familiarity fit(std::span<const LabeledText> texts, Tokens tokens, int threads);

  // How far the texts are from the usual, in deviations of how far the training texts are at that length.
  float strangeness(const Writings& texts) const;

  Tokens tokens = Tokens::words;
  std::vector<uint64_t> common{};
  std::vector<float> shares{};    // of each of those, and last of all other tokens
  std::vector<float> distance{};  // its log, as a polynomial in the log of the length
  float shortest = 0;
  float longest = 0;
  std::vector<float> deviation{};  // of that, likewise
};

}  // namespace earmark
