#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "api/settings.h"
#include "recognizers/trial_pool.h"

namespace earmark::api {

struct CalibrateRequest {
  Path manifest;
  Path out;
  bool unlabeled = false;     // ignore the manifest's speakers
  bool same_session = false;  // let same-speaker pairs come from one session
};

struct Calibrated {
  std::string base;  // the model that was adapted
  Path out;
  size_t recordings = 0;
  size_t cohort = 0;
  size_t fitted_speakers = 0;  // 0 when only a cohort was built
  bool vouched = false;        // whether the new threshold stands alone, or a match has to pass the shipped one too
  std::vector<Failure> failures{};
};

Calibrated calibrate(const CalibrateRequest& request, const Settings& settings);

// Every sample with speech, and its worse copies.
Corpus hear_corpus(const Embedder& embedder, const std::vector<Sample>& samples, const Settings& settings,
                   std::vector<Failure>& failures);

}  // namespace earmark::api
