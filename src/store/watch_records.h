#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/store.h"

namespace earmark {

struct Raise {
  std::string speaker;
  double amount = 0;  // in `rarity`
  int64_t callers = 0;
};

struct Alert {
  int64_t id = 0;
  std::string speaker;
  int64_t time = 0;  // seconds since 1970
  std::string source;
  int64_t channel = 0;
  double start = 0;    // of the voice in the call, in seconds
  std::string digest;  // of the evidence, so that a call that is screened twice alerts once
  double llr = 0;
  double score = 0;
  double rarity = 0;
  double threshold = 0;
  double difficulty = 0;  // how much nearer strangers come to this person than to most, in `rarity`
  std::string verdict{};  // same, different, unsure, or empty
  bool enrolled_audio = false;
};

// The watch-list's plan, its raised thresholds and its alerts. All but the plan go when their person is forgotten.
class WatchRecords {
 public:
  explicit WatchRecords(const Store& store) : database_(store.database()) {}

  // The store does not look inside it. Empty while there is none.
  std::string plan() const;
  void set_plan(const std::string& plan, const std::vector<Raise>& raises);

  // The highest first.
  std::vector<Raise> raises() const;

  // The new alert's id. Nothing if there is such an alert, or the person is gone.
  std::optional<int64_t> add(const Alert& alert, const std::optional<PackedSpeech>& clip);

  // Those that wait, and then the rest by their verdicts, the latest first.
  std::vector<Alert> alerts() const;
  std::optional<Alert> alert(int64_t id) const;
  size_t waiting() const;
  std::optional<PackedSpeech> clip_of(int64_t alert) const;

  void judge(int64_t alert, const std::string& verdict);

  // Of the alerts from before that time that have a verdict. How many it removed.
  size_t remove_clips(int64_t before);

 private:
  std::vector<Alert> select(const std::string& condition) const;

  const Database& database_;
};

}  // namespace earmark
