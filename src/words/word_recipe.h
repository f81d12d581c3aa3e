#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "text/tokens.h"

// How a recognizer of words is made. docs/words.md says what each setting means, under the same names.
namespace earmark {

enum class Smoothing : uint8_t { adapted, boosted, add_one };

struct GramPart {
  Tokens tokens = Tokens::words;
  size_t shortest = 1;
  size_t longest = 1;
  double weight = 1;

  Orders orders() const { return {shortest, longest}; }
};

struct WordRecipe {
  std::string method;
  std::vector<GramPart> parts{};
  std::string key_list{};   // its definition
  Cues cues = Cues::words;  // the most that it may use; after training, what it needs
  size_t vocabulary = 0;
  Smoothing smoothing = Smoothing::adapted;
  bool conditional = false;
  size_t cohort = 3000;
  double ridge = 1;
  double speaker_weight = 2;
  double trigram_weight = 12;
  bool equal_weight = false;  // in a fusion; else the weights are learned

  // Throws InputError for a setting that is out of range.
  void check() const;
};

// Only the settings that its method reads.
nlohmann::json json_of(const WordRecipe& recipe);

// What is left out keeps its default. Throws InputError for an unknown setting or value.
WordRecipe word_recipe_from(const nlohmann::json& json);

}  // namespace earmark
