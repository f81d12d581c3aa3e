#include "recognizers/extractor.h"

#include <algorithm>
#include <utility>

#include "audio/decoder.h"
#include "features/survey.h"
#include "math/matrix.h"

namespace earmark {
namespace {

// Digital silence, or a constant: either would be embedded as one and the same voice.
bool is_still(SoundView sound) {
  return std::ranges::adjacent_find(sound, [](float a, float b) { return std::abs(a - b) > 1e-7F; }) == sound.end();
}

}  // namespace

Extractor::Extractor(const Embedder& embedder, Listening listening)
    : embedder_(&embedder), samples_to_keep_(samples_in(listening.keep_seconds)) {
  if (!listening.whole) gate_.emplace();
}

void Extractor::feed(SoundView block) {
  if (gate_) {
    gate_->feed(block, waiting_);
  } else {
    waiting_.insert(waiting_.end(), block.begin(), block.end());
  }
  constexpr size_t kLongest = samples_in(Embedder::kLongestSeconds);
  while (waiting_.size() > kLongest) embed_piece(kLongest / 2);
}

void Extractor::embed_piece(size_t samples) {
  const SoundView piece = SoundView(waiting_).first(samples);
  if (!is_still(piece)) {
    const Survey measured = survey(piece);
    std::vector<float> embedding = embedder_->embed(piece, measured.conditions);
    normalize(embedding);
    Evidence& sum = voice_.evidence;
    sum.embedding.resize(embedding.size());
    sum.voice_shape.resize(measured.voice_shape.size());
    add_scaled(sum.embedding, embedding, measured.conditions.seconds);
    add_scaled(sum.voice_shape, measured.voice_shape, measured.conditions.seconds);
    sum.conditions.merge(measured.conditions);
    const SoundView kept = piece.first(std::min(samples, samples_to_keep_ - voice_.speech.size()));
    voice_.speech.insert(voice_.speech.end(), kept.begin(), kept.end());
  }
  waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<ptrdiff_t>(samples));
}

Voice Extractor::finish() {
  Evidence& evidence = voice_.evidence;
  if (waiting_.size() >= samples_in(Embedder::kShortestSeconds)) embed_piece(waiting_.size());
  if (evidence.usable()) scale(evidence.voice_shape, 1 / evidence.conditions.seconds);
  normalize(evidence.embedding);
  if (!all_finite(evidence.embedding) || !all_finite(evidence.voice_shape)) evidence = {};
  evidence.conditions.seconds += static_cast<float>(seconds_of(waiting_.size()));
  if (gate_)
    evidence.conditions.seconds = std::min(evidence.conditions.seconds, static_cast<float>(gate_->seconds_found()));
  return std::move(voice_);
}

Evidence extract(const Embedder& embedder, SoundView sound, Listening listening) {
  Extractor extractor(embedder, listening);
  for (size_t at = 0; at < sound.size(); at += Decoder::kBlock) {
    extractor.feed(sound.subspan(at, std::min(Decoder::kBlock, sound.size() - at)));
  }
  return extractor.finish().evidence;
}

}  // namespace earmark
