#pragma once

#include <vector>

#include "data/sample.h"
#include "recognizers/model.h"

// Who speaks when in one channel, by the model's own calibrated ratios. It knows nothing of who is enrolled, so
// strangers are told apart too, and nobody's voiceprint draws the speech toward itself. Speech that overlaps goes to
// one voice.
namespace earmark {

struct Talker {
  Voice voice;              // with their speech
  std::vector<Span> turns;  // in the recording
};

// In the order that they first speak. `heard` has kept all its speech, and is the only one if it cannot be divided.
std::vector<Talker> tell_apart(const Model& model, Voice heard, Listening listening, int threads);

// A quicker look, which says so only of voices that clearly differ and each speak for some seconds. Where in the
// recording the second starts, in seconds.
std::optional<double> find_second_voice(const Model& model, const Voice& heard, Listening listening);

}  // namespace earmark
