#include "api/models.h"

#include <fstream>

#include "base/error.h"
#include "recognizers/hub.h"
#include "recognizers/model_file.h"

namespace earmark::api {
namespace {

namespace fs = std::filesystem;

bool is_missing(const Method& method) { return method.weights && !fs::exists(models_folder() / method.weights->name); }

// While this file is there, nothing waits on the network unless the user asks for the model.
Path failure_marker(const Method& method) { return models_folder() / (std::string(method.name) + ".download-failed"); }

// Returns the cause of a failure, or nothing.
std::string try_download(const Method& method, const Settings& settings) {
  std::error_code ignored;
  try {
    download(method.weights.value(), settings.on_progress);
    fs::remove(failure_marker(method), ignored);
    return {};
  } catch (const std::runtime_error& error) {
    if (!is_offline()) {
      fs::create_directories(models_folder(), ignored);
      std::ofstream(failure_marker(method)) << error.what() << '\n';
    }
    return error.what();
  }
}

std::string download_unless_it_failed(const Method& method, const Settings& settings) {
  return fs::exists(failure_marker(method)) ? "an earlier download failed" : try_download(method, settings);
}

[[noreturn]] void unavailable(const Method& method, const std::string& cause) {
  throw ModelError(
      "the weights of {} are missing, and {}. Run `earmark models get {}` where the hub can be reached, or put {} in "
      "{}",
      method.name, cause, method.name, method.weights.value().name, models_folder().string());
}

ModelInfo describe(const Method& method) {
  return {.name = std::string(method.name),
          .summary = std::string(method.summary),
          .license = std::string(method.license),
          .dimensions = method.dimensions,
          .is_default = &method == &methods().front(),
          .downloaded = !method.weights || is_intact(*method.weights),
          .path = method.weights ? models_folder() / method.weights->name : Path()};
}

}  // namespace

std::vector<ModelInfo> list_models() {
  std::vector<ModelInfo> models;
  for (const Method& method : methods()) models.push_back(describe(method));
  return models;
}

ModelInfo get_model(const std::string& name, const Settings& settings) {
  const Method* method = name.empty() ? &methods().front() : find_method(name);
  if (method == nullptr) throw InputError("there is no model '{}'; `earmark models` lists them", name);
  if (!describe(*method).downloaded) {
    if (const std::string cause = try_download(*method, settings); !cause.empty()) unavailable(*method, cause);
  }
  return describe(*method);
}

Model choose_model(const Settings& settings, const std::optional<StoreModel>& stored) {
  if (!settings.model.empty()) return load_model(settings.model);
  if (stored) {
    if (find_method(stored->name) == nullptr && !fs::exists(stored->name)) {
      throw ModelError("the store's model file {} is gone; name another with: earmark speakers reembed --model MODEL",
                       stored->name);
    }
    return load_model(stored->name);
  }
  const Method& best = methods().front();
  const std::string cause = is_missing(best) ? download_unless_it_failed(best, settings) : "";
  if (cause.empty()) return load_model(std::string(best.name));
  settings.notice(fmt::format(
      "using builtin, which makes about five times as many errors, as {0} is missing ({1}); to mend that, run "
      "`earmark models get {0}`, then `earmark speakers reembed`",
      best.name, cause));
  return load_model("builtin");
}

void require_fit(const Model& model, const std::optional<StoreModel>& stored, const Path& store) {
  if (stored && stored->fingerprint != model.method->fingerprint()) {
    throw ModelError(
        "{}: its voices were embedded by {}, and cannot be compared with those of {}; to move them all, run: "
        "earmark speakers reembed --model {}",
        store.string(), stored->fingerprint, model.method->fingerprint(), model.name);
  }
}

StoreModel store_model_of(const Model& model) {
  return {find_method(model.name) != nullptr ? model.name : fs::absolute(model.name).lexically_normal().string(),
          model.method->fingerprint()};
}

std::unique_ptr<Embedder> load_embedder(const Model& model, const Settings& settings) {
  const Method& method = *model.method;
  if (is_missing(method)) {
    const std::string cause =
        settings.model.empty() ? download_unless_it_failed(method, settings) : try_download(method, settings);
    if (!cause.empty()) unavailable(method, cause);
  }
  return method.load(method, method.weights ? models_folder() : Path(), settings.thread_count());
}

}  // namespace earmark::api
