#include "words/word_recipe.h"

#include "base/range.h"
#include "base/settings_json.h"
#include "words/word_recognizer.h"

namespace earmark {

EARMARK_WORDS(Tokens, "words", "characters", "letters", "prose", "keys", "lines", "pauses", "durations")
EARMARK_WORDS(Cues, "words", "times", "intonation")
EARMARK_WORDS(Smoothing, "adapted", "boosted", "add-one")

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(GramPart, tokens, shortest, longest, weight)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(WordRecipe, method, parts, key_list, cues, vocabulary, smoothing,
                                                conditional, cohort, ridge, speaker_weight, trigram_weight,
                                                equal_weight)

void WordRecipe::check() const {
  constexpr double kHighestOrder = 12;
  if (find_word_method(method).reads("parts"))
    require_range("the count of parts", parts.size(), 1, method == "ngram" ? 1 : 16);
  for (const GramPart& part : parts) {
    require_range("the order", part.longest, 1, kHighestOrder);
    require_range("shortest", part.shortest, method == "ngram" ? static_cast<double>(part.longest) : 1,
                  static_cast<double>(part.longest));
    require_range("weight", part.weight, 0.001, 1000);
    if (part.tokens == Tokens::keys && key_list.empty()) throw InputError("the tokens 'keys' need a --key-list");
  }
  require_range("vocabulary", vocabulary, 0, 1e8);
  require_range("cohort", cohort, 5, 10'000);
  require_range("ridge", ridge, 0.01, 1000);
  require_range("speaker_weight", speaker_weight, 0, 100);
  require_range("trigram_weight", trigram_weight, 0, 100);
}

nlohmann::json json_of(const WordRecipe& recipe) {
  const nlohmann::json all = recipe;
  nlohmann::json settings;
  for (const auto& [key, value] : all.items()) {
    if (find_word_method(recipe.method).reads(key)) settings[key] = value;
  }
  return settings;
}

WordRecipe word_recipe_from(const nlohmann::json& json) {
  auto recipe = checked<WordRecipe>(json);
  for (const auto& [key, value] : json.items()) {
    if (!find_word_method(recipe.method).reads(key)) throw InputError("{} has no setting '{}'", recipe.method, key);
  }
  return recipe;
}

}  // namespace earmark
