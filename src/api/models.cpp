#include "api/models.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "hearing/hub.h"
#include "hearing/imported.h"
#include "recognizers/model_file.h"
#include "recognizers/shipped.h"
#include "text/text_file.h"

namespace earmark::api {
namespace {

namespace fs = std::filesystem;

bool lacks_weights(const Network& network) {
  return network.weights && !fs::exists(models_folder() / network.weights->name);
}

// While this file is there, nothing waits on the network unless the user asks for the model.
Path failure_marker(const Network& network) {
  return models_folder() / (std::string(network.name) + ".download-failed");
}

// Returns the cause of a failure, or nothing.
std::string try_download(const Network& network, const Settings& settings) {
  std::error_code ignored;
  try {
    download(network.weights.value(), settings.on_progress);
    fs::remove(failure_marker(network), ignored);
    return {};
  } catch (const std::runtime_error& error) {
    if (!is_offline()) {
      fs::create_directories(models_folder(), ignored);
      std::ofstream(failure_marker(network)) << error.what() << '\n';
    }
    return error.what();
  }
}

std::string download_unless_it_failed(const Network& network, const Settings& settings) {
  return fs::exists(failure_marker(network)) ? "an earlier download failed" : try_download(network, settings);
}

[[noreturn]] void unavailable(const Network& network, const std::string& cause) {
  throw ModelError(
      "the weights of {} are missing, and {}. Run `earmark models get {}` where the hub can be reached, or put {} in "
      "{}",
      network.name, cause, network.name, network.weights.value().name, models_folder().string());
}

ModelInfo describe(const ShippedModel& shipped) {
  const Network* network = find_network(shipped.name);
  const std::optional<HubFile> weights = network != nullptr ? network->weights : std::nullopt;
  const Model model = load_model(std::string(shipped.name));
  return {.name = model.name,
          .summary = std::string(shipped.summary),
          .license = std::string(shipped.license),
          .dimensions = model.systems.size() == 1 ? model.systems.front().recognizer().dimensions() : 0,
          .is_default = &shipped == &shipped_models().front(),
          .downloaded = !weights || is_intact(*weights),
          .path = weights ? models_folder() / weights->name : Path()};
}

}  // namespace

std::vector<ModelInfo> list_models() {
  std::vector<ModelInfo> models;
  for (const ShippedModel& shipped : shipped_models()) models.push_back(describe(shipped));
  return models;
}

ModelInfo get_model(const std::string& name, const Settings& settings) {
  const ShippedModel* shipped = name.empty() ? &shipped_models().front() : find_shipped(name);
  if (shipped == nullptr) throw InputError("there is no model '{}'; `earmark models` lists them", name);
  if (!describe(*shipped).downloaded) {
    const Network& network = *find_network(shipped->name);
    if (const std::string cause = try_download(network, settings); !cause.empty()) unavailable(network, cause);
  }
  return describe(*shipped);
}

namespace {

// Empty for a shipped model's name.
std::string state_of_file(const std::string& name) {
  struct stat status = {};
  if (is_model_name(name) || stat(name.c_str(), &status) != 0) return {};
  return fmt::format("{} {} {}.{};", status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

// Its copies share their systems, and so a network's weights.
Model load_once(const std::string& name, const Settings& settings) {
  return *settings.cache->get<const Model>("file " + name, state_of_file(name), [&](const Model*) {
    return std::make_shared<const Model>(load_model(name, settings.thread_count()));
  });
}

Model load_stored(const std::string& name, const Settings& settings) {
  if (!is_model_name(name) && !fs::exists(name)) {
    throw ModelError("the store's model file {} is gone; name another with: earmark speakers reembed --model MODEL",
                     name);
  }
  return load_once(name, settings);
}

Model default_for_voices(const Settings& settings) {
  const Network& best = *find_network(shipped_models().front().name);
  const std::string cause = lacks_weights(best) ? download_unless_it_failed(best, settings) : "";
  if (cause.empty()) return load_once(std::string(best.name), settings);
  settings.notice(fmt::format(
      "using builtin, which makes about five times as many errors, as {0} is missing ({1}); to mend that, run "
      "`earmark models get {0}`, then `earmark speakers reembed`",
      best.name, cause));
  return load_once("builtin", settings);
}

std::string stored_name(const std::string& name) {
  return is_model_name(name) ? name : fs::absolute(name).lexically_normal().string();
}

}  // namespace

Needs Needs::of(std::span<const Sample> samples) {
  return {!std::ranges::all_of(samples, &Sample::is_text), std::ranges::any_of(samples, has_words)};
}

Model choose_model(const Settings& settings, const std::optional<StoreModel>& stored, Needs needs) {
  if (!settings.model.empty()) return load_once(settings.model, settings);
  const StoreModel names = stored.value_or(StoreModel());
  const std::string for_words = names.words.empty() ? std::string(kDefaultForWords) : names.words;
  if (!needs.voice) {
    const Model model = load_stored(for_words, settings);
    return {.name = model.name, .training_speakers = model.training_speakers, .words = model.words};
  }
  Model model = names.name.empty() ? default_for_voices(settings) : load_stored(names.name, settings);
  if (!needs.words) model.words.reset();
  if (needs.words && !(model.words && (names.words.empty() || names.words == names.name))) {
    model.words = load_stored(for_words, settings).words;
    model.joint = {};
  }
  return model;
}

std::shared_ptr<const Model> kept_model(const Settings& settings, const std::optional<StoreModel>& stored,
                                        Needs needs) {
  const StoreModel names = stored.value_or(StoreModel());
  const bool by_default = settings.model.empty() && names.name.empty() && needs.voice;
  return settings.cache->get<const Model>(
      fmt::format("model\n{}\n{}\n{}\n{} {}", settings.model, names.name, names.words, needs.voice, needs.words),
      fmt::format("{}{}{}{}", state_of_file(settings.model), state_of_file(names.name), state_of_file(names.words),
                  by_default && lacks_weights(*find_network(shipped_models().front().name))),
      [&](const Model*) { return std::make_shared<const Model>(choose_model(settings, stored, needs)); });
}

void require_fit(const Model& model, const std::optional<StoreModel>& stored, const Path& store) {
  if (stored && !stored->name.empty() && !model.systems.empty() && stored->fingerprint != model.fingerprint()) {
    throw ModelError(
        "{}: its voices were embedded by {}, and cannot be compared with those of {}; to move them all, run: "
        "earmark speakers reembed --model {}",
        store.string(), stored->fingerprint, model.fingerprint(), model.name);
  }
}

StoreModel store_model_of(const Model& model) {
  return {model.systems.empty() ? "" : stored_name(model.name), model.fingerprint(),
          model.words ? stored_name(model.words->name) : ""};
}

void fetch_weights(const std::string& network_name, const Settings& settings) {
  const Network* network = find_network(network_name);
  if (network == nullptr || !lacks_weights(*network)) return;
  const std::string cause =
      settings.model.empty() ? download_unless_it_failed(*network, settings) : try_download(*network, settings);
  if (!cause.empty()) unavailable(*network, cause);
}

Ears open_ears(const Model& model, const Settings& settings, std::span<const Sample> samples) {
  Ears ears{model.embedders(), settings.listening(model.denoise)};
  if (model.words) ears.listening.words = model.words->cues();
  if (!samples.empty() &&
      std::ranges::all_of(samples, [](const Sample& one) { return one.is_text || is_imported(one); }))
    return ears;
  for (const Embedder* embedder : ears.embedders) {
    if (embedder->network() != nullptr) fetch_weights(std::string(embedder->network()->name), settings);
    embedder->load(settings.thread_count());
  }
  return ears;
}

void warn_of_training_speakers(const Model& model, const std::vector<Sample>& samples, const Settings& settings) {
  std::set<std::string_view> seen;
  for (const Sample& sample : samples) {
    if (std::ranges::binary_search(model.training_speakers, sample.speaker)) seen.insert(sample.speaker);
  }
  if (seen.empty()) return;
  settings.notice(fmt::format("{} has seen {} of this manifest ('{}' first), so its error rates will look too good",
                              model.name, count_of(seen.size(), "speaker"), *seen.begin()));
}

std::string line_column_of(std::span<const SystemRecipe> systems) {
  const auto found = std::ranges::find(systems, Norm::h, &SystemRecipe::norm);
  return found == systems.end() ? "" : found->norm_column;
}

std::vector<SystemRecipe> recipes_of(const Model& model) {
  std::vector<SystemRecipe> recipes(model.systems.size());
  std::ranges::transform(model.systems, recipes.begin(), &System::recipe);
  return recipes;
}

void add_lines(std::span<const SystemRecipe> systems, const Sources& sources, const Settings& settings,
               std::vector<Sample>& samples) {
  const std::string column = line_column_of(systems);
  if (column.empty()) return;
  if (sources.manifest.empty() || !has_column(sources.manifest, column)) {
    return settings.notice(
        fmt::format("there is no column '{}' to name each recording's channel, so H-norm is Z-norm here", column));
  }
  const std::vector<Sample> again = read_manifest(sources.manifest, settings.where, {.line = column});
  for (size_t i = 0; i < std::min(samples.size(), again.size()); ++i) samples[i].line = again[i].line;
}

}  // namespace earmark::api
