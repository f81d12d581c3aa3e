#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "data/use.h"
#include "math/matrix.h"
#include "text/text.h"
#include "words/word_recipe.h"

namespace earmark {

struct Archive;

// A person's words as one recognizer scores them. Each recognizer has its own kind.
struct WordPrint {
  virtual ~WordPrint() = default;
};

using SharedPrints = std::vector<std::shared_ptr<const WordPrint>>;
using WordPrints = std::span<const WordPrint* const>;

using KnownTexts = std::unordered_map<const Text*, const SharedPrints*>;

struct Preparation {
  Use use = Use::both;
  int threads = 1;
  std::optional<size_t> only{};  // the rest are there as rivals, and need not be scored

  // Prints that were made of single texts as tests, and may spare work. A system finds its own by its number.
  const KnownTexts* known = nullptr;
  size_t system = 0;
};

// A word, a phrase or a habit of a text, and how much it adds to a score.
struct Habit {
  std::string spelling;
  size_t count = 0;
  double weight = 0;
};

// One way to recognize people by their words. Immutable, so threads may share it.
class WordRecognizer {
 public:
  virtual ~WordRecognizer() = default;

  // People who are prepared together `as_model` are a list of different people.
  virtual SharedPrints prepare(std::span<const Writings> people, const Preparation& how) const = 0;

  // A row for each model and a column for each test; higher is more alike.
  virtual Matrix score(WordPrints models, WordPrints tests, int threads) const = 0;

  virtual std::vector<Habit> explain(const WordPrint& model, const Text& test) const = 0;

  // The background's people, for a recognizer whose models are trained against those and the others of their list. Else
  // 0.
  virtual size_t standing_rivals() const { return 0; }
};

// A speaker's are neighbors in a training set.
struct LabeledText {
  const Text* text;
  uint32_t speaker;
};

// A kind of recognizer of words. A new one costs a source file and a row in the table.
struct WordMethod {
  std::string_view name;
  std::string_view settings;  // those that it reads, beside the ones that all do; each between spaces
  void (*train)(std::span<const LabeledText> texts, const WordRecipe& recipe, int threads, Archive& archive);
  std::unique_ptr<WordRecognizer> (*load)(const WordRecipe& recipe, const Archive& archive);

  bool reads(std::string_view setting) const;
};

// Throws InputError for an unknown name.
const WordMethod& find_word_method(std::string_view name);

WordMethod ngram_method();
WordMethod transcript_method();
WordMethod prose_method();

}  // namespace earmark
