#include "api/options.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace earmark::api {
namespace {

using nlohmann::json;
using enum Option::Kind;

json value_of(const Option& option, const std::string& text) {
  if (option.kind == flag) return text == "true";
  if (option.kind == word) return option.name == "norm-column" ? text : ascii_lower(text);
  if (option.kind == number) {
    const auto value = parse_number(text);
    if (!value || !(std::abs(*value) < 1e9))
      throw InputError("--{} is '{}', and has to be a number", option.name, text);
    return *value == std::floor(*value) ? json(static_cast<int64_t>(*value)) : json(*value);
  }
  json list = json::array();
  for (const auto part : std::views::split(text, ',')) {
    const std::string item = ascii_lower(trimmed({part.begin(), part.end()}));
    if (item == "speed") list.insert(list.end(), {"slower", "faster"});
    if (!item.empty() && item != "none" && item != "speed") list.push_back(item);
  }
  return list;
}

const Option* find_option(std::span<const Option> table, const std::string& name) {
  const auto found = std::ranges::find(table, name, &Option::name);
  return found == table.end() ? nullptr : &*found;
}

}  // namespace

std::span<const Option> front_end_options() {
  static constexpr auto kTable = std::to_array<Option>({
      {"kind", "/kind", word, "mfcc, plp, lfcc, lpcc or fbank"},
      {"rate", "/rate", number, "In Hz: 8000 for telephone speech, 16000 at most"},
      {"frame-ms", "/frame_ms", number, "The length of a frame"},
      {"hop-ms", "/hop_ms", number, "From one frame to the next"},
      {"window", "/window", word, "povey or hamming"},
      {"preemphasis", "/preemphasis", number, "From 0 to 1"},
      {"bands", "/bands", number, "How many filters"},
      {"low-hz", "/low_hz", number, "Where they start"},
      {"high-hz", "/high_hz", number, "Where they end; 0 is half the rate"},
      {"warp-hz", "/warp_hz", number, "They are even in log(1 + f / N); 700 is the mel scale"},
      {"cepstra", "/cepstra", number, "How many, beside the zeroth"},
      {"zeroth", "/zeroth", word, "What comes first: energy, cepstrum or none"},
      {"rasta", "/rasta", flag, "Filter each feature along time"},
      {"deltas", "/deltas", number, "1 adds deltas, 2 double deltas too"},
      {"pitch", "/pitch", flag, "Add log F0 and voicing"},
      {"energy-vad", "/energy_vad", flag, "Drop the quiet frames"},
      {"normalize", "/normalize", word, "none, mean, or variance (and mean)"},
      {"mean-share", "/mean_share", number, "How much of the mean that takes out, from 0 to 1"},
      {"sliding-seconds", "/sliding_seconds", number, "Normalize over a window; 0 is the whole clip"},
  });
  return kTable;
}

std::span<const Option> system_options() {
  static constexpr auto kTable = std::to_array<Option>({
      {"mixtures", "/mixtures", number, "Of the background model"},
      {"iterations", "/iterations", number, "Of each EM"},
      {"relevance", "/relevance", number, "MAP's relevance factor"},
      {"scoring", "/scoring", word, "gmm: exact or fast"},
      {"top-n", "/top_n", number, "gmm: the mixtures that exact scoring takes for each frame"},
      {"factors", "/factors", number, "The length of an i-vector, or JFA's speaker factors"},
      {"channel-factors", "/channel_factors", number, "JFA's"},
      {"words", "/words", number, "vq: of a codebook"},
      {"nap", "/backend/nap", number, "How many nuisance directions to project out"},
      {"lda", "/backend/lda", number, "How many dimensions LDA keeps; 0 for no LDA"},
      {"wccn", "/backend/wccn", flag, "Whiten the within-speaker covariance"},
      {"compare", "/backend/compare", word, "cosine, plda or svm"},
      {"ridge", "/backend/ridge", number, "Steadies LDA, WCCN and PLDA on little data"},
      {"augment", "/augment", words, "Also learn from copies: noise,reverb,telephone,speed, or none"},
      {"norm", "/norm", word, "none, z, t, zt, s, adaptive, h or f"},
      {"norm-column", "/norm_column", word, "For H-norm, the manifest's column that names the channel"},
      {"cohort", "/cohort", number, "How many recordings the norm takes"},
  });
  return kTable;
}

std::span<const Option> word_options() {
  static constexpr auto kTable = std::to_array<Option>({
      {"tokens", "/parts/0/tokens", word, "words, characters, letters, prose, keys, lines, pauses or durations"},
      {"order", "/parts/0/longest", number, "Of the n-grams"},
      {"vocabulary", "/vocabulary", number, "How many of the commonest n-grams count; 0 for all"},
      {"smoothing", "/smoothing", word, "adapted, boosted or add-one"},
      {"conditional", "/conditional", flag, "Each token's probability after those before it, not the n-gram's"},
      {"key-list", "/key_list", word, "paper, punctuation, speech, or a file of names and regular expressions"},
      {"cues", "/cues", word, "Use no more than words, times or intonation"},
  });
  return kTable;
}

static std::string key_list_named(const std::string& name) {
  constexpr size_t kLargest = 1 << 20;
  const std::string_view built_in = built_in_key_list(ascii_lower(name));
  const std::string definition = built_in.empty() ? read_utf8(name, kLargest) : std::string(built_in);
  try {
    const KeyList checked(definition);
  } catch (const InputError& error) {
    throw InputError("{}: {}", name, error.what());
  }
  return definition;
}

static bool has_key_list(const json& system) { return !system.value("key_list", "").empty(); }

static Recipe with_word_options(const Recipe& recipe, const Options& options) {
  json settings = json_of(recipe);
  for (const auto& [name, text] : options) {
    const bool shared = name == "cohort" || name == "ridge";
    const Option* option = find_option(shared ? system_options() : word_options(), name);
    const json::json_pointer setting(shared || option == nullptr ? '/' + name : std::string(option->setting));
    bool used = false;
    for (json& system : settings["words"]) {
      if (option == nullptr || !system.contains(setting)) continue;
      // In a fusion, a key-list is for the systems that have one.
      if (name == "key-list" && settings["words"].size() > 1 && !has_key_list(system)) continue;
      system[setting] = name == "key-list" ? json(key_list_named(text)) : value_of(*option, text);
      used = true;
    }
    if (!used) throw InputError("--{} means nothing to this method", name);
  }
  for (json& system : settings["words"]) {
    if (!system.contains("parts")) continue;
    json& part = system["parts"][0];
    if (system["method"] == "ngram") part["shortest"] = part["longest"];
    if (options.contains("tokens")) system["parts"] = json::array({json(part)});
    if (options.contains("key-list") && has_key_list(system) && !options.contains("tokens"))
      system["parts"][0]["tokens"] = "keys";
    const json& tokens = system["parts"][0]["tokens"];
    const bool timed = tokens == "pauses" || tokens == "durations" || system["key_list"] == built_in_key_list("speech");
    if (timed && system["cues"] == "words" && !options.contains("cues")) system["cues"] = "times";
  }
  return recipe_from(settings);
}

FrontEndPlan with_options(const FrontEndPlan& plan, const Options& options) {
  json settings = json_of(plan);
  for (const auto& [name, text] : options) {
    const Option* option = find_option(front_end_options(), name);
    if (option == nullptr) throw InputError("there is no option --{}", name);
    settings[json::json_pointer(std::string(option->setting))] = value_of(*option, text);
  }
  // Bands that ended near the old rate's limit end at the new one's.
  if (settings["rate"] != plan.rate && !options.contains("high-hz") &&
      2 * plan.high_hz > settings["rate"].get<double>())
    settings["high_hz"] = 0;
  return front_end_from(settings);
}

Recipe with_options(const Recipe& recipe, const Options& options) {
  if (!recipe.words.empty()) return with_word_options(recipe, options);
  Options of_front_end = options;
  json settings = json_of(recipe);
  for (const auto& [name, text] : options) {
    const Option* option = find_option(system_options(), name);
    if (find_option(word_options(), name) != nullptr) throw InputError("--{} means nothing to this method", name);
    const json::json_pointer setting(option != nullptr ? std::string(option->setting) : "/front_end");
    bool used = false;
    for (json& system : settings["systems"]) {
      used = used || system.contains(setting);
      if (option != nullptr && system.contains(setting)) system[setting] = value_of(*option, text);
    }
    if (!used) throw InputError("--{} means nothing to this method", name);
    if (option != nullptr) of_front_end.erase(name);
  }
  for (json& system : settings["systems"]) {
    if (system.contains("front_end"))
      system["front_end"] = json_of(with_options(front_end_from(system["front_end"]), of_front_end));
    if (system.contains("scoring") && options.contains("top-n") && !options.contains("scoring"))
      system["scoring"] = "exact";
    if (system["norm"] != "h" && !options.contains("norm-column")) system["norm_column"] = "";
  }
  return recipe_from(settings);
}

}  // namespace earmark::api
