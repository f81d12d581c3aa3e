#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "api/models.h"
#include "api/train.h"
#include "training/trial_pool.h"

namespace earmark::api {

// Its options are those of the norm.
struct CalibrateRequest : FitRequest {
  std::vector<std::string> models{};  // several are fused; with none, the settings' model
  bool unlabeled = false;             // ignore the manifest's speakers
};

struct Calibrated {
  std::string base;  // the model that was adapted, or the ones that were fused
  Path out;
  size_t recordings = 0;
  size_t cohort = 0;
  size_t fitted_speakers = 0;  // 0 when only a cohort was built
  bool centered = false;       // whether the cohort is the kind that a bare network is centered on
  bool calibrated = true;
  bool vouched = false;  // whether the new threshold stands alone, or a match has to pass the shipped one too
  std::vector<Failure> failures{};
  std::optional<double> words_weight{};
  double gap_years = 0;  // the longest gap between one person's recordings that it learned the effect of
  // beside the voice, in a fusion of the two
};

Calibrated calibrate(const CalibrateRequest& request, const Settings& settings);

// Every sample with speech, and its worse copies.
Corpus hear_corpus(const Ears& ears, const std::vector<Sample>& samples, const Settings& settings,
                   std::vector<Failure>& failures);

}  // namespace earmark::api
