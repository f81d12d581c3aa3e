#include "recognizers/recipe.h"

#include "base/range.h"
#include "base/settings_json.h"
#include "recognizers/methods.h"

namespace earmark {

using nlohmann::json;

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
  if (!recipe.words.empty()) {
    json systems;
    for (const WordRecipe& system : recipe.words) systems.push_back(json_of(system));
    return {{"words", systems}};
  }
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
  if (json.contains("words")) {
    for (const auto& system : json["words"]) recipe.words.push_back(word_recipe_from(system));
  } else {
    for (const auto& system : json.at("systems")) recipe.systems.push_back(system_recipe_from(system));
  }
  require_range("the count of systems", recipe.systems.size() + recipe.words.size(), 1, Recipe::kMostSystems);
  for (const auto& [key, value] : json.items()) {
    if (!json_of(recipe).contains(key)) throw InputError("there is no setting '{}'", key);
  }
  return recipe;
} catch (const json::exception& error) {
  throw InputError("this is not a recipe ({})", error.what());
}

}  // namespace earmark
