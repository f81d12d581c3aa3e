#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "words/grams.h"

namespace earmark {

using Symbols = std::vector<uint16_t>;

// Prose with its subject masked: words and punctuation that most books have, and a placeholder for every other word.
// Its dimensions are those symbols and their pairs.
class StyleSpace {
 public:
  static constexpr size_t kChunk = 230;  // symbols, which are about 1,000 characters of English

  explicit StyleSpace(const Archive& archive);

  // Leaves the space in `archive`, and returns the counts of each chunk of the texts.
  static std::vector<SparseVector> train(std::span<const LabeledText> texts, int threads, Archive& archive);

  // Takes in what is common in these people's texts, which may be in a language that it never saw. Returns each one's
  // symbols.
  std::vector<Symbols> extend(std::span<const Writings> people, int threads);

  size_t symbol_count() const { return words_.size(); }
  size_t dimensions() const { return grams_.size(); }

  Symbols symbols_of(const Stream& stream) const;

  // Of unit length.
  SparseVector vector_of(std::span<const uint16_t> symbols) const;
  SparseVector vector_of_counts(SparseVector counts) const;

  // The symbols and pairs of a text, each with the weight of its dimension.
  std::vector<Habit> habits_in(const Text& text, std::span<const float> weights) const;

 private:
  StyleSpace() = default;

  uint16_t symbol_of(const Stream& stream, size_t index) const;

  Vocabulary words_;
  Vocabulary grams_;
  std::vector<float> weights_;
};

// Into equal parts of about `size`; at most `most` of them, from all over.
std::vector<std::span<const uint16_t>> cut_into(std::span<const uint16_t> symbols, size_t size, size_t most = SIZE_MAX);

// The words and punctuation of one person's texts, one text after another.
Stream stream_of(const Writings& texts);

}  // namespace earmark
