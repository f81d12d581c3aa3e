#include "decisions/live.h"

#include <algorithm>
#include <utility>

namespace earmark {

void LiveTurn::start_turn(size_t samples_kept) {
  speech_.erase(speech_.begin(), speech_.end() - static_cast<ptrdiff_t>(samples_kept));
  ++number_;
}

void LiveTurn::feed(SoundView step) {
  constexpr size_t kLongest = samples_in(8);
  constexpr size_t kLongestPause = samples_in(4);
  const size_t before = speech_.size();
  gate_.feed(step, speech_);
  silent_samples_ = speech_.size() > before ? 0 : silent_samples_ + step.size();
  has_news_ = has_news_ || silent_samples_ == 0;
  if (silent_samples_ >= kLongestPause && !speech_.empty()) start_turn(0);
  if (speech_.size() > kLongest) speech_.erase(speech_.begin(), speech_.end() - kLongest);
}

std::optional<Voice> LiveTurn::look(const Model& model, Listening listening) {
  constexpr size_t kRecent = samples_in(2);
  if (!std::exchange(has_news_, false)) return {};
  listening.whole = true;
  const auto heard = [&](SoundView speech) { return extract(model.embedders(), speech, listening); };
  if (speech_.size() >= 2 * kRecent) {
    const Evidence earlier = heard(SoundView(speech_).first(speech_.size() - kRecent));
    const Evidence recent = heard(SoundView(speech_).last(kRecent));
    const Voiceprint a = model.enroll({&earlier}, Use::as_model);
    const Voiceprint b = model.enroll({&recent}, Use::as_test);
    if (share_voice(a, b) && model.compare(a, b).llr < -std::log(Calibration::kSurestRejection)) start_turn(kRecent);
  }
  return Voice{.evidence = heard(speech_)};
}

}  // namespace earmark
