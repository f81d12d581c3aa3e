#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/settings.h"
#include "data/decision.h"
#include "decisions/live.h"

namespace earmark::api {

struct LiveAnswer {
  double seconds = 0;         // of the stream so far
  double speech_seconds = 0;  // behind the answer; where nobody is identified, all so far
  bool enough = false;        // speech in all, to enroll with
  Decision decision = Decision::cannot_tell;
  std::optional<std::string> speaker{};
  std::optional<double> llr{};
  std::string reason = "Not yet sure: no speech so far.";
  double false_accept = 0;  // for each minute of a stranger's speech
  bool extrapolated = false;
};

// A running answer to who is speaking, in flat memory. It sees people who are enrolled or forgotten meanwhile.
class LiveStream {
 public:
  enum class Aim : bool { count_speech, identify };

  static constexpr double kEnoughToEnroll = 6;  // seconds of speech

  // `source` names the stream in the log. Its date, if it has one, is the settings'.
  LiveStream(Aim aim, std::string source, Settings settings);

  // Sound of any length. An answer for each look that it completes; they do not depend on how it was cut up.
  std::vector<LiveAnswer> feed(SoundView sound);

  // One last look, at whatever came after the one before.
  const LiveAnswer& finish();

  const LiveAnswer& latest() const { return latest_; }

 private:
  void take_step(SoundView step);
  void look();

  Aim aim_;
  Sample source_;
  Settings settings_;
  LiveTurn turn_;
  Sound waiting_;
  size_t steps_ = 0;
  size_t turn_answered_ = 0;
  std::optional<std::string> logged_;  // in this turn
  LiveAnswer latest_;
};

}  // namespace earmark::api
