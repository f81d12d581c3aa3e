#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "api/cache.h"
#include "base/cluster.h"
#include "base/files.h"
#include "base/progress.h"
#include "data/manifest.h"
#include "hearing/extractor.h"

namespace earmark::api {

// What the operations share. Each uses those that make sense for it.
struct Settings {
  std::string model;  // a name or a file; empty for the store's model, or else the default
  Path store;         // empty for EARMARK_STORE, or else the user's data folder
  int threads = 0;    // 0 for every core
  int channel = 0;    // from 1; 0 leaves the choice to Earmark
  double false_accept = 0.001;
  bool whole = false;              // use all the audio, with no speech detection
  std::optional<bool> denoise;     // else as the model has it
  Path embeddings;                 // of the samples, in place of their audio
  std::vector<Path> transcripts;   // one for each file
  bool explain = false;            // list the words that weighed most
  bool raise_for_lambs = true;     // their thresholds
  std::vector<std::string> dates;  // of the files: one for all, or one for each. A manifest's own come first
  bool keep_history = true;        // of matches, and the log, in the store
  bool renew = false;              // voiceprints, from sure matches
  std::vector<std::string> where;
  bool bare_names = false;                                   // know files by their names, without their folders
  double longest_seconds = HUGE_VAL;                         // of a recording, over all its channels
  std::shared_ptr<Cache> cache = std::make_shared<Cache>();  // copies of the settings share it
  std::map<Path, std::variant<SoundArray, std::string>>
      in_memory;    // sounds and texts, by the names that stand for them
  Path scratch;     // a folder for a long job's files; else they go beside its output
  Cluster cluster;  // for embed, score and train
  OnProgress on_progress;
  std::function<void(const std::string&)> on_notice;

  // Throws InputError for a value out of range.
  void check() const;

  int thread_count() const;
  Listening listening(bool model_denoises) const {
    return {.whole = whole, .denoise = denoise.value_or(model_denoises), .most_seconds = longest_seconds};
  }
  Path store_path() const;
  void notice(const std::string& text) const;
};

// Once in a process, before any operation: applies EARMARK_CPU, and has the allocator keep what is freed.
void prepare_process();

// One file of a batch that could not be used. The message names the file.
struct Failure {
  std::string file;
  std::string error;
};

// Files or a manifest, but not both.
struct Sources {
  std::vector<Path> files;
  Path manifest;
};

std::vector<Sample> read_samples(const Sources& sources, const Settings& settings, const ChosenColumns& chosen = {});

// Throws InputError if writing `output` would replace one of the inputs, the model file or a store.
void protect_inputs(const Path& output, const std::vector<Path>& inputs, const std::vector<Sample>& samples,
                    const Settings& settings);

}  // namespace earmark::api
