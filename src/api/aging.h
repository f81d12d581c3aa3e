#pragma once

#include <string>
#include <vector>

#include "api/settings.h"
#include "audit/audit.h"
#include "data/score_files.h"
#include "studies/aging_study.h"

namespace earmark::api {

// Either a manifest, or files of scores.
struct AgingRequest {
  Path manifest{};
  std::vector<std::string> models{};  // none for the settings'
  bool explain = true;                // score twice more, without the drift in pitch and energy
  ScoreFiles files{};
  std::vector<Path> other_scores{};  // of further systems, read as `files.scores` is
  Direction direction = Direction::unstated;
  Resampling resampling{};
  Path html{};
  Path figures{};         // a folder
  std::string command{};  // for the report's methods
};

struct Aged {
  AgingStudy study;
  std::vector<std::string> findings{};
  std::vector<std::string> cautions{};
  std::vector<Path> written{};
  std::vector<Failure> failures{};
};

Aged aging(const AgingRequest& request, const Settings& settings);

}  // namespace earmark::api
