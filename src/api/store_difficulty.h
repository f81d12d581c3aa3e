#pragma once

#include <memory>
#include <span>
#include <string>

#include "api/difficulty.h"
#include "api/enroll.h"
#include "studies/crowd.h"

// What can be said of a person from the other people in a list.
namespace earmark::api {

// As `outlooks` takes them.
struct Company {
  std::span<const HeardSpeaker> people;
  std::span<const size_t> subjects;
  size_t listed;
};

// Without the raises of their thresholds.
std::vector<Prediction> predict_among(const Model& model, const Company& company, const Settings& settings);

// Of one enrolled voice, at a cost that hardly grows with the store.
Predictions predict_enrolled(const std::string& name, const Settings& settings);

// Of the people who have just been given recordings.
std::vector<Warning> enrollment_warnings(const std::vector<Added>& added, const Settings& settings);

// In `rarity`; 0 for all but lambs.
double threshold_raise_of(const std::shared_ptr<const Model>& model, const std::string& name, const Settings& settings);

}  // namespace earmark::api
