#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/recognize.h"
#include "decisions/decide.h"
#include "hearing/extractor.h"
#include "store/log.h"

namespace earmark::api {

// A match, as the store may keep it.
struct Sighting {
  Sighting(const std::string& speaker, const Sample& sample, const Voice& voice, const Comparison& comparison,
           const Answer& answer, double threshold, bool may_renew);

  LogEntry entry;
  std::optional<Match> match;  // if it was by voice
  std::optional<Recording> renewal;
  std::optional<PackedSpeech> speech;
};

// What matches leave in the store.
class Ledger {
 public:
  Ledger(const Model& model, const Settings& settings, std::string way)
      : model_(model), settings_(settings), way_(std::move(way)) {}

  // Whether it renewed the person's voiceprint.
  bool note(const Sighting& sighting);

  // Writes the history and the log. An answer stands without it, so a failure is only a notice.
  void close();

 private:
  const Model& model_;
  const Settings& settings_;
  std::string way_;
  std::vector<Match> matches_;
  std::vector<LogEntry> entries_;
};

}  // namespace earmark::api
