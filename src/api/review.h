#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/speakers.h"
#include "store/watch_records.h"

// The watch-list's alerts, and what a listener says of them.
namespace earmark::api {

struct QueuedAlert {
  Alert alert;
  std::optional<double> chance;  // that it is true, once there are enough verdicts to say
  double priority = 0;
};

struct ReviewRequest {
  bool done = false;  // those with a verdict, the latest first; else those that wait, in the order to hear them
  int64_t limit = -1;
};

struct ReviewQueue {
  size_t waiting = 0;
  size_t same = 0;
  size_t different = 0;
  size_t unsure = 0;
  std::vector<QueuedAlert> alerts{};
};

ReviewQueue review_queue(const ReviewRequest& request, const Settings& settings);

// same, different, unsure, or none to put it back in the queue.
Change give_verdict(int64_t alert, const std::string& verdict, const Settings& settings);

enum class AlertSide : bool { call, enrolled };

// Speech alone, from its first word. Throws InputError if none was kept.
PackedSpeech clip_of_alert(int64_t alert, AlertSide side, const Settings& settings);

// The call, a second of silence, and the enrolled voice if its audio was kept.
PackedSpeech both_clips_of_alert(int64_t alert, const Settings& settings);
Change save_alert(int64_t alert, const Path& out, const Settings& settings);

// The verdicts of same and different, as a score file with labels.
std::string verdicts_table(const Settings& settings);
Change export_verdicts(const Path& out, const Settings& settings);

// Removes the calls' audio from the alerts that have a verdict, before that date or else all. The verdicts stay.
Change clear_clips(const std::optional<std::string>& before, const Settings& settings);

}  // namespace earmark::api
