#pragma once

#include <cstddef>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/settings.h"
#include "hearing/voices.h"
#include "recognizers/model.h"
#include "store/store.h"

namespace earmark::api {

struct ModelInfo {
  std::string name;
  std::string summary;
  std::string license;
  size_t dimensions = 0;
  bool is_default = false;
  bool downloaded = false;  // true also for one that is built in
  Path path;                // of its weights; empty when they are built in
};

std::vector<ModelInfo> list_models();

// Downloads the weights unless they are there and intact. An empty name is the default model.
ModelInfo get_model(const std::string& name, const Settings& settings);

struct Needs {
  static Needs of(std::span<const Sample> samples);

  bool voice = true;
  bool words = false;
};

// `settings.model` decides. Else, for each need, the store's model or the default; `builtin` stands in for that of
// voices if it cannot be had.
Model choose_model(const Settings& settings, const std::optional<StoreModel>& stored = {}, Needs needs = {});

// The same, once for as long as the settings' cache lasts and the model's files stay as they are.
std::shared_ptr<const Model> kept_model(const Settings& settings, const std::optional<StoreModel>& stored, Needs needs);

// Throws ModelError if the store's evidence came from another network or front end.
void require_fit(const Model& model, const std::optional<StoreModel>& stored, const Path& store);

// As a store records it.
StoreModel store_model_of(const Model& model);

// Downloads the network's weights if they are missing.
void fetch_weights(const std::string& network, const Settings& settings);

// A model's embedders, and how the settings have them listen.
struct Ears {
  Embedders embedders;
  Listening listening;

  Voice hear(const Sample& sample) const { return hear_voice(embedders, sample, listening); }
};

// Loads the networks' weights, unless `samples` are known and none of them is audio.
Ears open_ears(const Model& model, const Settings& settings, std::span<const Sample> samples = {});

void warn_of_training_speakers(const Model& model, const std::vector<Sample>& samples, const Settings& settings);

// The manifest's column that H-norm needs, or nothing.
std::string line_column_of(std::span<const SystemRecipe> systems);
std::vector<SystemRecipe> recipes_of(const Model& model);

// Reads `samples` again if a system needs a column that was not known of before.
void add_lines(std::span<const SystemRecipe> systems, const Sources& sources, const Settings& settings,
               std::vector<Sample>& samples);

}  // namespace earmark::api
