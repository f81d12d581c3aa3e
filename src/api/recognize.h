#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "api/settings.h"
#include "data/conditions.h"
#include "data/decision.h"
#include "words/word_recognizer.h"

namespace earmark::api {

// What was found in a recording.
struct Heard {
  std::string file;
  int channel = 0;  // 0 when the file has one voice
  Conditions conditions{};
  size_t words = 0;
};

struct Answer {
  Decision decision = Decision::cannot_tell;
  // Null when there was nothing to compare.
  std::optional<double> llr;
  std::optional<double> score;
  std::string model;
  std::string reason;
  double false_accept = 0;
  bool extrapolated = false;  // the rate lies beyond what the calibration's data can confirm

  double threshold_raise = 0;  // in `rarity`, for a lamb; it is looked up only for what would match without it

  // Where both sides have a date.
  std::optional<double> gap_years{};
  std::optional<double> llr_without_gap{};
  bool gap_extrapolated = false;  // it lies beyond the calibration's data
  bool renewed = false;

  // The shares of `llr`; null for one that had no say.
  std::optional<double> voice_llr{};
  std::optional<double> words_llr{};

  // If asked for: what weighed most for, then most against. It is empty where no words were compared.
  std::optional<std::vector<Habit>> explanation{};
};

struct PairAnswer {
  Answer answer;
  std::string speaker;  // whom `verify` asked about
  std::vector<Heard> recordings;
};

PairAnswer compare(const Path& a, const Path& b, const Settings& settings);
PairAnswer verify(const std::string& name, const Path& file, const Settings& settings);

struct Candidate {
  std::string speaker;
  double llr;  // NaN if the model is not calibrated
  double score;
  double rarity;
};

struct Identity {
  Heard recording;
  Answer answer{};
  std::optional<std::string> speaker{};  // only for a match
  std::vector<Candidate> candidates{};
  std::string error{};  // why the file could not be read

  // In a timeline.
  size_t voice = 0;  // from 1 in each file
  std::vector<Span> turns{};
};

struct Turn {
  Span span;
  const Identity* who;
};

struct Identification {
  std::string model;
  size_t enrolled = 0;
  bool timeline = false;
  std::vector<Identity> results{};  // one per file, or per channel where channels differ; in a timeline, per voice
  std::vector<Failure> failures{};

  // File by file, in the order of time.
  std::vector<Turn> turns() const;
};

struct IdentifyRequest {
  Sources sources;
  size_t top = 5;         // candidates
  bool timeline = false;  // tell apart the voices within each channel
};

Identification identify(const IdentifyRequest& request, const Settings& settings);

}  // namespace earmark::api
