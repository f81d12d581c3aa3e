#include "hearing/speech_gate.h"

#include <algorithm>
#include <utility>

#include "audio/decoder.h"
#include "math/matrix.h"
#include "neural/embedded.h"

namespace earmark {
namespace {

constexpr size_t kChunk = Silero::kChunk;

// A run starts above the first probability and ends below the second. It counts once it passes the third.
constexpr float kStart = 0.5F;
constexpr float kStop = 0.35F;
constexpr float kSure = 0.85F;

constexpr size_t kChunksBefore = 1;
constexpr size_t kChunksAfter = 2;
constexpr size_t kLongestDoubt = 64;

const Silero& detector() {
  static const Silero shared(silero_weights(), kernels::fastest_precision());
  return shared;
}

// A click would look like sound in the bands that a telephone leaves empty.
void soften_splice(Sound& before, Sound& after) {
  static const std::vector<float> window = periodic_hann_window(256);
  for (size_t i = 0; i < std::min({window.size() / 2, before.size(), after.size()}); ++i) {
    before[before.size() - 1 - i] *= window[i];
    after[i] *= window[i];
  }
}

}  // namespace

SpeechGate::SpeechGate() : state_(detector().start()) {}

void SpeechGate::feed(SoundView block, Sound& speech, std::vector<Splice>* splices) {
  // The detector misses quiet speech, so it hears the stream at a gain set by the loudest moment so far.
  constexpr double kLeastPeakDb = -20;
  constexpr double kMostGainDb = 60;
  Sound heard(block.begin(), block.end());
  heard.resize((block.size() + kChunk - 1) / kChunk * kChunk);
  constexpr double kFadeDbEachBlock = 6;
  loudest_db_ -= kFadeDbEachBlock * static_cast<double>(std::exchange(last_block_, block.size())) / Decoder::kBlock;
  for (size_t at = 0; at < heard.size(); at += kChunk) {
    loudest_db_ = std::max(loudest_db_, level_db(SoundView(heard).subspan(at, kChunk)));
  }
  if (loudest_db_ < kLeastPeakDb || loudest_db_ > 0) {
    scale(heard, amplitude_of_db(std::min(kMostGainDb, kLeastPeakDb - loudest_db_)));
  }
  for (const float probability : detector()(state_, heard)) {
    const SoundView chunk = block.first(std::min(kChunk, block.size()));
    block = block.subspan(chunk.size());
    const size_t before = speech.size();
    take(chunk, probability, speech);
    samples_heard_ += chunk.size();
    // Whatever was passed on reaches up to the present.
    const size_t start = std::exchange(samples_passed_, samples_passed_ + speech.size() - before);
    if (start == samples_passed_ || samples_heard_ - samples_passed_ == samples_cut_) continue;
    samples_cut_ = samples_heard_ - samples_passed_;
    if (splices != nullptr) splices->push_back({start, start + samples_cut_});
  }
}

void SpeechGate::take(SoundView chunk, float probability, Sound& speech) {
  if (probability > (run_ > 0 ? kStop : kStart)) {
    run_ = std::min(run_ + 1, kLongestDoubt);
    if (sure_ || probability > kSure) {
      chunks_found_ += sure_ ? 1 : run_;
      sure_ = true;
      margin_left_ = kChunksAfter + 1;
      if (std::exchange(cut_, false)) soften_splice(speech, held_);
      speech.insert(speech.end(), held_.begin(), held_.end());
      held_.clear();
    }
  } else {
    run_ = 0;
    sure_ = false;
  }
  Sound& destination = margin_left_ > 0 ? speech : held_;
  destination.insert(destination.end(), chunk.begin(), chunk.end());
  if (margin_left_ > 0) --margin_left_;
  const size_t wanted = std::min(held_.size(), (run_ + kChunksBefore) * kChunk);
  cut_ = cut_ || wanted < held_.size();
  held_.erase(held_.begin(), held_.end() - static_cast<ptrdiff_t>(wanted));
}

}  // namespace earmark
