#include "recognizers/recipe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/range.h"
#include "recognizers/methods.h"

namespace earmark {

using nlohmann::json;

// The words are in the order of the enumeration.
#define EARMARK_WORDS(Enum, ...)                                                                 \
  constexpr std::array kWordsOf##Enum = std::to_array<std::string_view>({__VA_ARGS__});          \
  static void to_json(json& to, Enum value) { to = kWordsOf##Enum[static_cast<size_t>(value)]; } \
  static void from_json(const json& from, Enum& value) { value = static_cast<Enum>(index_of(from, kWordsOf##Enum)); }

static size_t index_of(const json& word, std::span<const std::string_view> words) {
  const auto found = std::ranges::find(words, word.is_string() ? word.get<std::string>() : "");
  if (found == words.end()) throw InputError("{} is not one of {}", word.dump(), fmt::join(words, ", "));
  return static_cast<size_t>(found - words.begin());
}

EARMARK_WORDS(FeatureKind, "mfcc", "plp", "lfcc", "lpcc", "fbank")
EARMARK_WORDS(Window, "povey", "hamming")
EARMARK_WORDS(Zeroth, "energy", "cepstrum", "none")
EARMARK_WORDS(Normalization, "none", "mean", "variance")
EARMARK_WORDS(Augmentation, "noise", "reverb", "telephone", "slower", "faster")
EARMARK_WORDS(Scaling, "none", "center", "standard", "reliability")
EARMARK_WORDS(Comparer, "cosine", "plda", "svm")
EARMARK_WORDS(Scoring, "exact", "fast")
EARMARK_WORDS(Norm, "none", "z", "t", "zt", "s", "adaptive", "h", "f")

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FrontEndPlan, kind, rate, frame_ms, hop_ms, window, preemphasis, bands,
                                                low_hz, high_hz, warp_hz, log_offset, cepstra, zeroth, lifter, rasta,
                                                deltas, pitch, energy_vad, normalize, sliding_seconds, mean_share)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(BackendPlan, scaling, nap, nap_softness, lda, wccn, compare, ridge,
                                                svm_background)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SystemRecipe, method, network, front_end, second_stream, mixtures,
                                                iterations, temperature, relevance, scoring, top_n, factors,
                                                channel_factors, classes, words, relative, backend, augment, norm,
                                                cohort, cohort_top, norm_column, clean_weight)

namespace {

// Reading passes over an unknown key and rounds a fraction, which writing again brings to light.
void refuse_changes(const json& given, const json& kept) {
  if (!given.is_object()) throw InputError("{} has to be settings in braces", given.dump());
  for (const auto& [key, value] : given.items()) {
    if (!kept.contains(key)) throw InputError("there is no setting '{}'", key);
    if (kept[key].is_object()) {
      refuse_changes(value, kept[key]);
    } else if (kept[key].dump() != value.dump() && !(kept[key].is_number_float() && value.is_number())) {
      throw InputError("{} cannot be {}", key, value.dump());
    }
  }
}

template <typename Settings>
Settings checked(const json& given) try {
  auto settings = given.get<Settings>();
  refuse_changes(given, json(settings));
  settings.check();
  return settings;
} catch (const json::exception& error) {
  throw InputError("a setting has a value of the wrong kind ({})", error.what());
}

}  // namespace

void SystemRecipe::check() const {
  find_method(method);
  front_end.check();
  second_stream.check();
  require_range("mixtures", mixtures, 1, 8192);
  require_range("iterations", iterations, 1, 100);
  require_range("temperature", temperature, 0.1, 100);
  require_range("relevance", relevance, 0.01, 10'000);
  require_range("top_n", top_n, 1, 50);
  require_range("factors", factors, method == "ivector" ? 2 : 0, 800);
  require_range("channel_factors", channel_factors, 0, 400);
  require_range("classes", classes, 1, 32);
  require_range("words", words, 1, 1024);
  require_range("nap", backend.nap, 0, 1000);
  require_range("nap_softness", backend.nap_softness, 0, 1);
  require_range("lda", backend.lda, 0, 2000);
  require_range("ridge", backend.ridge, 0, 1000);
  require_range("svm_background", backend.svm_background, 2, 4000);
  require_range("cohort", cohort, 5, 10'000);
  require_range("cohort_top", cohort_top, 2, 10'000);
  require_range("clean_weight", clean_weight, 0, 1000);
  if ((norm == Norm::h) == norm_column.empty()) {
    throw InputError(
        "H-norm and the column that names each recording's channel go together: --norm h --norm-column COLUMN");
  }
}

json json_of(const FrontEndPlan& plan) { return plan; }

json json_of(const SystemRecipe& recipe) {
  json settings = recipe;
  const Method& method = find_method(recipe.method);
  for (auto entry = settings.begin(); entry != settings.end();)
    entry = method.reads(entry.key()) ? std::next(entry) : settings.erase(entry);
  return settings;
}

json json_of(const Recipe& recipe) {
  json settings = {{"balance", recipe.balance}, {"denoise", recipe.denoise}};
  for (const SystemRecipe& system : recipe.systems) settings["systems"].push_back(json_of(system));
  return settings;
}

FrontEndPlan front_end_from(const json& json) { return checked<FrontEndPlan>(json); }

SystemRecipe system_recipe_from(const json& json) {
  auto recipe = checked<SystemRecipe>(json);
  for (const auto& [key, value] : json.items()) {
    if (!find_method(recipe.method).reads(key)) throw InputError("{} has no setting '{}'", recipe.method, key);
  }
  return recipe;
}

Recipe recipe_from(const json& json) try {
  Recipe recipe{{}, json.value("balance", std::vector<std::string>()), json.value("denoise", false)};
  for (const auto& system : json.at("systems")) recipe.systems.push_back(system_recipe_from(system));
  require_range("the count of systems", recipe.systems.size(), 1, Recipe::kMostSystems);
  for (const auto& [key, value] : json.items()) {
    if (!json_of(recipe).contains(key)) throw InputError("there is no setting '{}'", key);
  }
  return recipe;
} catch (const json::exception& error) {
  throw InputError("this is not a recipe ({})", error.what());
}

}  // namespace earmark
