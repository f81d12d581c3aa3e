#include "hearing/frame_embedder.h"

#include "audio/resampler.h"
#include "base/error.h"

namespace earmark {

Sound for_front_end(SoundView speech, const FrontEndPlan& plan) {
  constexpr double kLevelDb = -25;
  Sound sound =
      plan.rate == kSampleRate ? Sound(speech.begin(), speech.end()) : resample(speech, kSampleRate, plan.rate);
  scale(sound, amplitude_of_db(kLevelDb - level_db(sound)));
  return sound;
}

std::vector<float> FrameEmbedder::embed(SoundView speech, const Conditions& /*conditions*/) const {
  const Matrix frames = front_end_(for_front_end(speech, front_end_.plan()));
  return frames.rows() == 0 ? std::vector<float>() : of_frames(frames);
}

Embedder::Imported FrameEmbedder::import(const Matrix& array) const {
  const FrontEndPlan& plan = front_end_.plan();
  if (array.columns() != plan.dimensions()) {
    throw InputError("its rows have {} values, and this model takes frames of {} features", array.columns(),
                     plan.dimensions());
  }
  return {of_frames(array), static_cast<double>(array.rows()) * plan.hop_ms / 1000};
}

}  // namespace earmark
