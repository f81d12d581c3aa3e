#pragma once

#include <functional>
#include <optional>

#include "data/archive.h"
#include "math/sparse.h"
#include "models/vocabulary.h"
#include "words/word_recognizer.h"

// What the recognizers of words share: n-grams as sparse vectors.
namespace earmark {

// A recognizer is only ever handed its own prints.
template <typename Print>
const Print& as(const WordPrint* print) {
  return static_cast<const Print&>(*print);
}

template <typename Print>
std::vector<const SparseVector*> members_of(WordPrints prints, SparseVector Print::* member) {
  std::vector<const SparseVector*> vectors(prints.size());
  for (size_t i = 0; i < prints.size(); ++i) vectors[i] = &(as<Print>(prints[i]).*member);
  return vectors;
}

template <typename Recognizer>
std::unique_ptr<WordRecognizer> load_as(const WordRecipe& recipe, const Archive& archive) {
  return std::make_unique<Recognizer>(recipe, archive);
}

class Tokenizer {
 public:
  explicit Tokenizer(const WordRecipe& recipe);

  Stream operator()(const Text& text, const GramPart& part) const;
  std::vector<uint64_t> grams(const Text& text, const GramPart& part) const;

 private:
  std::optional<KeyList> keys_;
  Cues cues_;
};

// Of those that the vocabulary has.
SparseVector count_grams(std::span<const uint64_t> grams, const Vocabulary& vocabulary);

// The n-grams of a training set.
struct GramCounts {
  GramCounts() = default;

  // `grams_of` is called on several threads.
  GramCounts(size_t count, int threads, const std::function<std::vector<uint64_t>(size_t)>& grams_of);

  // For each gram, in how many groups of rows it is. A group's rows are neighbors; without `groups`, each is its own.
  std::vector<float> spread(std::span<const uint32_t> groups = {}) const;

  // Keeps the `most` grams of the highest merit, if that is `least` or more. They are numbered in that order.
  void keep(std::span<const float> merits, float least, size_t most);

  Vocabulary vocabulary;
  std::vector<SparseVector> rows;
};

// Weighs each dimension, unless there are no `weights`, and scales to unit length.
void weigh(SparseVector& vector, std::span<const float> weights);

// Each distinct n-gram of the stream that the vocabulary has, with the weight that `weight_of` gives its number and
// count.
std::vector<Habit> habits_in(const Stream& stream, Orders orders, const Vocabulary& vocabulary,
                             const std::function<double(uint32_t gram, size_t count)>& weight_of);

// Throws ModelError if it is missing.
std::string_view blob_of(const Archive& archive, const std::string& name);

void save_vocabulary(const Vocabulary& vocabulary, const std::string& name, Archive& archive);
Vocabulary load_vocabulary(const Archive& archive, const std::string& name);

// Values keep eight significant bits.
void save_rows(std::span<const SparseVector> rows, const std::string& name, Archive& archive);
std::vector<SparseVector> load_rows(const Archive& archive, const std::string& name, size_t dimensions);

}  // namespace earmark
