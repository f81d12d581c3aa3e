#include "hearing/extractor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "audio/decoder.h"
#include "audio/denoise.h"
#include "features/survey.h"
#include "math/matrix.h"

namespace earmark {
namespace {

// Digital silence, or a constant: either would be embedded as one and the same voice.
bool is_still(SoundView sound) {
  return std::ranges::adjacent_find(sound, [](float a, float b) { return std::abs(a - b) > 1e-7F; }) == sound.end();
}

void pool(Pooling pooling, std::vector<float> piece, double seconds, double seconds_before,
          std::vector<float>& pooled) {
  if (pooling == Pooling::direction) {
    normalize(piece);
    scale(piece, seconds);
  }
  if (pooled.empty()) {
    pooled = std::move(piece);
  } else if (pooling != Pooling::frames) {
    add_scaled(std::span(pooled).first(piece.size()), piece, 1);
  } else if (seconds_before < Embedder::kMostFramedSeconds) {
    pooled.insert(pooled.end(), piece.begin(), piece.end());
  }
}

}  // namespace

Extractor::Extractor(const Embedders& embedders, Listening listening) : embedders_(embedders), listening_(listening) {
  if (!listening.whole) gate_.emplace();
  listening_.measure = listening.measure ||
                       std::ranges::any_of(embedders, [](const Embedder* one) { return one->network() != nullptr; });
}

void Extractor::feed(SoundView block) {
  if (gate_) {
    gate_->feed(block, waiting_, listening_.keep_seconds > 0 ? &voice_.splices : nullptr);
  } else {
    waiting_.insert(waiting_.end(), block.begin(), block.end());
  }
  constexpr size_t kLongest = samples_in(Embedder::kLongestSeconds);
  while (waiting_.size() > kLongest) embed_piece(kLongest / 2);
}

void Extractor::embed_piece(size_t samples) {
  const SoundView piece = SoundView(waiting_).first(samples);
  if (!is_still(piece)) {
    // The conditions are those before denoising, which hides the noise and does not bring back what it covered.
    const Survey measured =
        listening_.measure ? survey(piece) : Survey{Conditions::unmeasured(seconds_of(samples)), {}};
    const Sound cleaned = listening_.denoise ? denoised(piece) : Sound();
    Evidence& sum = voice_.evidence;
    sum.parts.resize(embedders_.size());
    for (size_t e = 0; e < embedders_.size(); ++e) {
      std::vector<float> values = embedders_[e]->embed(listening_.denoise ? cleaned : piece, measured.conditions);
      if (e == 0 && embedders_[e]->pooling() == Pooling::direction)
        sum.norm += static_cast<float>(std::sqrt(dot(values, values))) * measured.conditions.seconds;
      pool(embedders_[e]->pooling(), std::move(values), measured.conditions.seconds, sum.conditions.seconds,
           sum.parts[e]);
    }
    sum.voice_shape.resize(measured.voice_shape.size());
    add_scaled(sum.voice_shape, measured.voice_shape, measured.conditions.seconds);
    sum.conditions.merge(measured.conditions);
    const SoundView kept = piece.first(std::min(samples, samples_in(listening_.keep_seconds) - voice_.speech.size()));
    voice_.speech.insert(voice_.speech.end(), kept.begin(), kept.end());
  }
  waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<ptrdiff_t>(samples));
}

Voice Extractor::finish() {
  Evidence& evidence = voice_.evidence;
  if (waiting_.size() >= samples_in(Embedder::kShortestSeconds)) embed_piece(waiting_.size());
  if (evidence.usable()) {
    scale(evidence.voice_shape, 1 / evidence.conditions.seconds);
    evidence.norm /= evidence.conditions.seconds;
  }
  bool whole = all_finite(evidence.voice_shape);
  for (size_t e = 0; e < evidence.parts.size(); ++e) {
    if (embedders_[e]->pooling() == Pooling::direction) normalize(evidence.parts[e]);
    whole = whole && !evidence.parts[e].empty() && all_finite(evidence.parts[e]);
  }
  if (!whole) evidence = {};
  evidence.conditions.seconds += static_cast<float>(seconds_of(waiting_.size()));
  if (gate_)
    evidence.conditions.seconds = std::min(evidence.conditions.seconds, static_cast<float>(gate_->seconds_found()));
  return std::move(voice_);
}

Evidence extract(const Embedders& embedders, SoundView sound, Listening listening) {
  Extractor extractor(embedders, listening);
  for (size_t at = 0; at < sound.size(); at += Decoder::kBlock) {
    extractor.feed(sound.subspan(at, std::min(Decoder::kBlock, sound.size() - at)));
  }
  return extractor.finish().evidence;
}

}  // namespace earmark
