#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/matrix.h"
#include "models/vocabulary.h"

namespace earmark {

// Interpolated Kneser-Ney trigram models (Chen and Goodman, 1998) of several texts, in one table, so that a token is
// looked up once for all of them.
class Trigrams {
 public:
  static constexpr size_t kMostTexts = 256;
  static constexpr size_t kMostSymbols = size_t{1} << 16;

  using Symbols = std::span<const uint16_t>;

  Trigrams(std::span<const Symbols> texts, size_t symbols, float discount);

  // A row for each token but the first two, which has its probability after the two before it under each text's model.
  Matrix probabilities(Symbols tokens) const;

 private:
  // For each key, a number for some of the texts.
  struct Table {
    struct Entry {
      uint32_t text;
      float value;
    };

    void add(uint64_t key, Entry entry);
    void finish();

    std::vector<std::span<const Entry>> at(std::span<const uint64_t> wanted) const;

    std::vector<uint64_t> keys;
    Vocabulary index;
    std::vector<uint32_t> starts;
    std::vector<Entry> entries;
  };

  struct Order {
    Table backoffs;    // by context
    Table discounted;  // by context and token
  };

  void count(std::vector<uint64_t>& grams, size_t order, float discount);

  size_t texts_;
  std::array<Order, 3> orders_;
  std::vector<float> unigrams_;  // a row for each symbol
};

}  // namespace earmark
