#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "api/settings.h"
#include "store/store.h"

namespace earmark::api {

struct Person {
  std::string name;
  std::vector<Recording> recordings;

  double seconds() const;
  int64_t words() const;
};

struct Roster {
  Path store;
  std::string model{};  // empty while no voice is enrolled
  std::string word_model{};
  size_t total = 0;  // on every page
  std::vector<Person> people{};
};

// What an operation did.
struct Change {
  std::string summary;
  size_t speakers = 0;
  size_t recordings = 0;
};

Roster list_speakers(const Settings& settings);

// Those whose name holds `part`, whatever its letter case.
Roster find_speakers(const std::string& part, Page page, const Settings& settings);

// Of one of the person's recordings, without its pauses.
PackedSpeech kept_speech(const std::string& name, int64_t recording, const Settings& settings);

Change rename_speaker(const std::string& from, const std::string& to, const Settings& settings);
Change merge_speakers(const std::string& from, const std::string& into, bool force, const Settings& settings);

// These people, or if `recordings` has ids, only those of their recordings. Nothing of them stays in the file.
Change forget(const std::vector<std::string>& names, const std::vector<int64_t>& recordings, const Settings& settings);

// Moves the whole store to `settings.model`, or nothing at all. With no model named, a store leaves `builtin` for the
// default model, and otherwise keeps its own.
Change reembed(const Settings& settings);

// An export is itself a store.
Change export_speakers(const Path& file, bool overwrite, const Settings& settings);

// All or nothing. Recordings that the store already has are passed over.
Change import_speakers(const Path& file, bool force, const Settings& settings);

}  // namespace earmark::api
