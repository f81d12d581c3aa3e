#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/settings.h"
#include "decisions/decide.h"
#include "hearing/extractor.h"
#include "store/store.h"

namespace earmark::api {

// A match by voice, as the store may keep it.
struct Sighting {
  Sighting(const std::string& speaker, const Sample& sample, const Voice& voice, const Comparison& comparison,
           bool may_renew);

  Match match;
  std::optional<Recording> renewal;
  std::optional<PackedSpeech> speech;
};

// What matches leave in the store.
class Ledger {
 public:
  Ledger(const Model& model, const Settings& settings) : model_(model), settings_(settings) {}

  // Whether it renewed the person's voiceprint.
  bool note(const Sighting& sighting);

  // Writes the history. An answer stands without it, so a failure is only a notice.
  void close();

 private:
  const Model& model_;
  const Settings& settings_;
  std::vector<Match> matches_;
};

}  // namespace earmark::api
