#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "api/models.h"
#include "api/profiles.h"
#include "decisions/sketches.h"

namespace earmark::api {

// Everyone in one state of a store, ready to be searched. Threads may share it.
//
// A short list is held whole. A long one is held as sketches, and only those nearest to a voice are read in full.
class Directory {
 public:
  // For recordings of those years. It reads no more of the store than has changed since the settings' cache last did.
  static std::shared_ptr<const Directory> open(const Settings& settings, Needs needs, std::span<const double> years);

  static bool is_long(const Model& model, size_t people);

  Directory(const Store& store, std::shared_ptr<const Model> model, std::span<const double> years, int threads,
            const Directory* earlier);

  const std::shared_ptr<const Model>& model() const { return model_; }
  size_t size() const { return size_; }

  struct Found {
    Search search;
    std::shared_ptr<const Lineup> lineup;  // that its indexes are of

    const std::string& name(const Ranked& entry) const { return lineup->names()[entry.index]; }
  };

  Found search(const Rule& rule, const Voiceprint& voice, size_t top) const;

 private:
  void hold_whole(const Store& store, std::span<const double> years, int threads, const Directory* earlier);
  void hold_sketches(const Store& store, int threads, const Directory* earlier);

  std::shared_ptr<const Model> model_;
  Path path_;
  Revision revision_;
  size_t size_;

  std::vector<Recording> recordings_;
  std::shared_ptr<const Lineup> lineup_;
  std::optional<Sketches> sketches_;
};

// Differs between any two states of a store's voices, and between models. The store is being read.
std::string version_of(const Store& store, const Model& model);

}  // namespace earmark::api
