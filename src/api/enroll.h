#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "api/settings.h"

namespace earmark::api {

// Of each recording's speech, the store keeps this much to embed again.
constexpr double kKeptSeconds = 300;

struct EnrollRequest {
  std::string name;  // for files; a manifest names its own speakers
  Sources sources;
  std::string date;  // when the recordings were made; a manifest's own dates come first
  std::string born;  // a date, of which the year is kept
  std::string age;   // at the time, which with one of those two gives the other
  bool keep_audio = true;
  bool force = false;
};

struct Added {
  std::string speaker;
  std::string file;
  int64_t recording = 0;  // its id in the store; 0 when the speaker already had it
  double seconds = 0;
  int64_t words = 0;
};

struct Warning {
  std::string speaker;
  std::string text;
};

struct Enrollments {
  std::string model;
  Path store;
  std::vector<Added> added{};
  std::vector<Added> already_enrolled{};
  std::vector<Warning> warnings{};  // of voices that will be difficult
  std::vector<Failure> failures{};
};

Enrollments enroll(const EnrollRequest& request, const Settings& settings);

}  // namespace earmark::api
