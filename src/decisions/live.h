#pragma once

#include <optional>

#include "hearing/speech_gate.h"
#include "recognizers/model.h"

namespace earmark {

// The latest few seconds of whoever is speaking in a stream.
class LiveTurn {
 public:
  // A stream is fed in steps, and looked at after every few: a little more often than once a second.
  static constexpr size_t kStep = 7 * Silero::kChunk;
  static constexpr size_t kStepsEachLook = 4;

  // Each look may match this share of the stated rate, which then holds for a minute of a stranger's speech. Were a
  // minute's 67 looks wholly apart, it would be passed 2.8 times; but each is nearly the one before.
  static constexpr size_t kLooksCounted = 24;

  void feed(SoundView step);

  // In all turns.
  double seconds_found() const { return gate_.seconds_found(); }

  // It grows when a silence or another voice ends a turn.
  size_t number() const { return number_; }

  // Nothing if no speech has come since the last look.
  std::optional<Voice> look(const Model& model, Listening listening);

 private:
  void start_turn(size_t samples_kept);

  SpeechGate gate_;
  Sound speech_;
  size_t silent_samples_ = 0;
  size_t number_ = 0;
  bool has_news_ = false;
};

}  // namespace earmark
