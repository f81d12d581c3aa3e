#include "api/train.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "api/models.h"
#include "api/shared_job.h"
#include "api/train_words.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "data/manifest.h"
#include "decisions/reasons.h"
#include "hearing/imported.h"
#include "recognizers/model_file.h"
#include "recognizers/shipped.h"
#include "training/fitting.h"
#include "training/recipes.h"
#include "training/systems.h"

namespace earmark::api {
namespace {

namespace fs = std::filesystem;

Recipe recipe_named(const std::string& method) {
  constexpr size_t kLongestRecipe = 1 << 20;
  if (const Recipe* named = find_recipe(ascii_lower(method))) return *named;
  if (!fs::is_regular_file(method)) {
    throw InputError(
        "'{}' is neither a method nor a recipe's file; `earmark train --help` lists them, and classical is the best",
        method);
  }
  const MappedFile file(method);
  try {
    const nlohmann::json given = parse_json(file.bytes().substr(0, kLongestRecipe));
    // What `train --json` printed serves as it is.
    return recipe_from(given.contains("recipe") ? given["recipe"] : given);
  } catch (const std::exception& error) {
    throw InputError("{}: {}", method, error.what());
  }
}

// A preset's columns are used where the manifest has them.
std::vector<std::string> columns_present(std::vector<std::string> columns, const TrainRequest& request,
                                         const Settings& settings) {
  std::erase_if(columns, [&](const std::string& column) {
    if (has_column(request.manifest, column)) return false;
    settings.notice(fmt::format("the background is not balanced by {}, as the manifest has no such column", column));
    return true;
  });
  return columns;
}

// A back end for audio needs a network, and one for arrays only if they are to stand for that network's.
void choose_network(Recipe& recipe, bool imported, const Settings& settings) {
  bool wanted = false;
  for (SystemRecipe& system : recipe.systems) {
    if (system.method != "embedding" || !system.network.empty() || (imported && settings.model.empty())) continue;
    const Model base = choose_model(settings);
    system.network = base.systems.empty() ? "" : base.systems.front().recipe().network;
    if (system.network.empty())
      throw InputError("--model {} has no network to train a back end on; name campplus or builtin", settings.model);
    wanted = true;
  }
  if (!wanted && !settings.model.empty()) {
    throw InputError("--model names the network under plda, lda or wccn; the model to write is --out");
  }
}

// The cues serve any recognizer. A shipped calibration serves its own recipe, until the speakers allow a better one.
Model starting_model(const std::string& method, const Recipe& recipe) {
  const Model shipped = load_model(find_shipped(method) != nullptr ? method : "builtin");
  Model start{
      .name = method, .denoise = recipe.denoise, .child_cue = shipped.child_cue, .learner_cue = shipped.learner_cue};
  const auto same = [](const SystemRecipe& wanted, const System& system) {
    return json_of(wanted) == json_of(system.recipe());
  };
  if (std::ranges::equal(recipe.systems, shipped.systems, same) && recipe.denoise == shipped.denoise) {
    start.plain = shipped.plain;
    start.fusion = shipped.fusion;
  }
  return start;
}

}  // namespace

std::string too_few_speakers(const FitRequest& request) {
  return fmt::format("there are too few speakers to calibrate on: that takes {}, of whom {} have two recordings{}",
                     kFewestCalibratingSpeakers, kFewestTargetSpeakers,
                     request.same_session ? "" : " from different sessions (or --same-session)");
}

TrainedModel run_job(TrainingJob job, const FitRequest& request, const Settings& settings,
                     std::vector<Failure>& failures, const std::function<void(Model&)>& finish) {
  protect_inputs(request.out, {request.manifest}, job.samples, settings);
  job.scratch = scratch_folder(request.out, settings);
  job.cluster = settings.cluster;
  job.listening = settings.listening(job.start.denoise);
  job.same_session = request.same_session;
  job.threads = settings.thread_count();
  job.on_progress = settings.on_progress;
  job.on_resume = [&, folder = job.scratch] { note_resuming(folder, settings); };
  const bool wanted_calibration = job.calibrate;
  TrainedModel trained = train_model(std::move(job));
  for (const TrainedModel::LeftOut& one : trained.left_out) {
    if (one.error.empty())
      settings.notice(fmt::format("left out, as {}", lack_of_speech(one.id, {.seconds = one.seconds})));
    if (!one.error.empty()) failures.push_back({one.id, one.error});
  }
  if (wanted_calibration && trained.held_out_speakers == 0) {
    settings.notice(too_few_speakers(request) +
                    (trained.model.plain ? ". The earlier calibration is kept"
                                         : ". The model scores and ranks, but gives no ratio and no decision"));
  }
  if (finish) finish(trained.model);
  // It may hold people's voiceprints.
  OutputFile out(request.out, OutputFile::Access::owner_only);
  out.write(model_to_bytes(trained.model));
  out.commit();
  return trained;
}

Trained train(const TrainRequest& request, const Settings& settings) {
  Recipe recipe = with_options(recipe_named(request.method), request.options);
  if (!recipe.words.empty() && settings.cluster.in_use())
    throw InputError("{} learns from words, which takes one machine; name no scheduler", request.method);
  if (!recipe.words.empty()) return train_on_words(request, recipe, settings);
  recipe.denoise = settings.denoise.value_or(recipe.denoise);
  recipe.balance = request.balance ? *request.balance : columns_present(recipe.balance, request, settings);
  std::erase(recipe.balance, "none");
  TrainingJob job{.samples = read_samples({.manifest = request.manifest}, settings,
                                          {recipe.balance, line_column_of(recipe.systems)})};
  protect_inputs(request.out, {request.method}, {}, settings);
  choose_network(recipe, is_imported(job.samples.front()), settings);
  for (const SystemRecipe& system : recipe.systems) {
    if (!system.network.empty() && !is_imported(job.samples.front())) fetch_weights(system.network, settings);
  }
  job.start = starting_model(ascii_lower(request.method), recipe);
  job.identity = json_of(recipe).dump();
  job.calibrate = request.calibrate;
  job.make_systems = [&](const TrainingSet& set) {
    std::vector<System> systems;
    systems.reserve(recipe.systems.size());
    for (const SystemRecipe& system : recipe.systems) systems.push_back(train_system(set, system));
    return systems;
  };
  std::vector<Failure> failures;
  const TrainedModel trained = run_job(std::move(job), request, settings, failures);
  return {request.method,
          request.out,
          recipe,
          trained.recordings,
          trained.speakers,
          trained.seconds,
          trained.held_out_speakers,
          trained.model.plain.has_value(),
          trained.model.vouched,
          std::move(failures)};
}

std::string list_methods() {
  std::string lines;
  for (const bool of_words : {false, true}) {
    lines += of_words ? "Methods for words:\n" : "Methods for voices:\n";
    for (const NamedRecipe& named : named_recipes()) {
      if (named.recipe.words.empty() != of_words) lines += fmt::format("  {:<20}{}\n", named.name, named.summary);
    }
  }
  return lines;
}

}  // namespace earmark::api
