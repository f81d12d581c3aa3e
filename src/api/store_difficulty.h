#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "api/enroll.h"
#include "recognizers/model.h"
#include "studies/lambs.h"

// What enrolling and recognizing learn from the other people in the store.
namespace earmark::api {

// Of the people who have just been given recordings.
std::vector<Warning> enrollment_warnings(const Model& model, const std::vector<Added>& added, const Settings& settings);

// It reads nothing until it is first asked, which is only for a match. Threads may share it.
class RaisedThresholds {
 public:
  RaisedThresholds(const Model& model, const Settings& settings) : model_(model), settings_(settings) {}

  double of(const std::string& name);

 private:
  const Model& model_;
  const Settings& settings_;
  std::mutex mutex_;
  std::optional<LambThresholds> lambs_;
  std::map<std::string, double> known_;
};

}  // namespace earmark::api
