#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/review.h"
#include "decisions/watch_list.h"

// Screening calls against everyone in the store, for one listener.
namespace earmark::api {

struct WatchRequest {
  Sources sample;     // of ordinary calls
  double budget = 0;  // alerts a day
  double calls_per_day = 0;
  bool per_voice = true;  // tell apart the voices within a channel
};

// As the store keeps it.
struct WatchPlan {
  std::string model;
  std::string calibration;  // a digest: the threshold means nothing under another
  int64_t time = 0;
  double budget = 0;
  double calls_per_day = 0;
  bool per_voice = true;
  size_t sample_calls = 0;
  double share = 0;  // of voices, that may alert
  double center = 0;
  double spread = 1;
  double doubt = 1;
  bool extrapolated = false;

  double threshold(size_t enrolled) const { return AlertTail{center, spread}.threshold(share, enrolled); }
};

struct WatchStatus {
  std::optional<WatchPlan> plan{};
  size_t enrolled = 0;
  std::vector<Raise> raised{};
  size_t waiting = 0;
  std::vector<Failure> failures{};

  std::string summary() const;
};

WatchStatus set_watch(const WatchRequest& request, const Settings& settings);
WatchStatus watch_status(const Settings& settings);

struct Screening {
  std::string model;
  size_t enrolled = 0;
  size_t calls = 0;
  std::vector<QueuedAlert> alerts{};  // the new ones
  std::vector<Failure> failures{};
};

// Each alert is in the store as soon as it is found.
Screening screen(const Sources& calls, const Settings& settings);

}  // namespace earmark::api
