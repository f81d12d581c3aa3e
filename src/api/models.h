#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/settings.h"
#include "recognizers/extractor.h"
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

// `settings.model` decides, else the store's, else the default, for which `builtin` stands in if it cannot be had.
Model choose_model(const Settings& settings, const std::optional<StoreModel>& stored = {});

// Throws ModelError if the store's evidence came from another network or front end.
void require_fit(const Model& model, const std::optional<StoreModel>& stored, const Path& store);

// As a store records it.
StoreModel store_model_of(const Model& model);

// Downloads the weights if they are missing.
std::unique_ptr<Embedder> load_embedder(const Model& model, const Settings& settings);

}  // namespace earmark::api
