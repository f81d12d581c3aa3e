#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "api/settings.h"

namespace earmark::api {

struct ScoreRequest {
  Path manifest;
  Path enroll;  // models of several recordings
  Path trials;  // without it, every pair, or every model against every other recording
  Path out;
  bool same_session = false;  // keep pairs from one session
  bool raw = false;           // only enroll, test and score
};

struct Scored {
  std::string model;
  Path out;
  size_t trials = 0;
  size_t targets = 0;
  size_t unscored = 0;
  std::vector<Failure> failures{};
};

Scored score(const ScoreRequest& request, const Settings& settings);

// Every pair among the enrolled recordings; in a large store, among those of some of the people.
Scored score_enrolled(const Path& out, const Settings& settings);

}  // namespace earmark::api
