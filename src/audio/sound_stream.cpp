#include "audio/sound_stream.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "audio/decoder.h"
#include "base/error.h"
#include "base/interrupt.h"

namespace earmark {

static constexpr double kLatestSecond = 1e9;

SoundStream::SoundStream(std::string name, const Cut& cut)
    : name_(std::move(name)),
      cut_(cut),
      to_skip_(static_cast<size_t>(std::min(cut.span.start, kLatestSecond) * cut.rate)),
      to_give_(static_cast<size_t>(std::min(cut.span.end, kLatestSecond) * cut.rate) - to_skip_) {}

double SoundStream::place_to_jump_to() const {
  // Lossy codecs need a run-up to settle after a jump.
  constexpr double kRunUp = 1;
  return cut_.span.start > 2 * kRunUp ? std::floor(std::min(cut_.span.start, kLatestSecond) - kRunUp) : 0;
}

void SoundStream::note_jump(size_t position) { to_skip_ -= std::min(to_skip_, position); }

void SoundStream::assume_channels(int count) {
  if (pending_.empty()) pending_.resize(static_cast<size_t>(std::clamp(count, 1, Decoder::kMostChannels)));
}

void SoundStream::take(const Resampler::Format& format, const uint8_t* const* planes, int count) {
  if (!resampler_ || resampler_->from() != format) change_format(format);
  if (count > 0) resampler_.value().convert(planes, count, pending_);
}

void SoundStream::end() {
  ended_ = true;
  if (resampler_) resampler_->convert(nullptr, 0, pending_);
}

bool SoundStream::read(std::vector<Sound>& block) {
  check_interrupt();
  const size_t wanted = std::min(cut_.block, to_give_);
  while (true) {
    const size_t skipped = std::min(to_skip_, pending_.front().size());
    drop(skipped);
    to_skip_ -= skipped;
    if (ended_ || pending_.front().size() >= wanted) break;
    fetch();
  }
  const size_t count = std::min(wanted, pending_.front().size());
  block.resize(channels());
  for (size_t c = 0; c < channels(); ++c) {
    // The block takes the buffer, and only the little that is beyond it is copied.
    block[c].swap(pending_[c]);
    pending_[c].assign(block[c].begin() + static_cast<ptrdiff_t>(count), block[c].end());
    block[c].resize(count);
    // Far above any scale that audio is written on; the negation also catches NaN.
    if (!(level_db(block[c]) < 200)) {
      throw InputError("{}: it holds samples that are infinite or not numbers; export it again", name());
    }
  }
  to_give_ -= count;
  return count > 0;
}

void SoundStream::drop(size_t count) {
  for (Sound& channel : pending_) channel.erase(channel.begin(), channel.begin() + static_cast<ptrdiff_t>(count));
}

void SoundStream::change_format(const Resampler::Format& format) {
  if (format.rate < Decoder::kLowestRate || format.rate > Decoder::kHighestRate) {
    throw InputError("{}: its sample rate is {} Hz, and speech needs {} to {} Hz", name(), format.rate,
                     Decoder::kLowestRate, Decoder::kHighestRate);
  }
  if (format.channels > Decoder::kMostChannels) {
    throw InputError("{}: it has {} channels, and the limit is {}", name(), format.channels, Decoder::kMostChannels);
  }
  if (resampler_) resampler_->convert(nullptr, 0, pending_);
  if (pending_.empty()) pending_.resize(static_cast<size_t>(format.channels));
  for (Sound& channel : pending_) channel.reserve(Decoder::kBlock + Decoder::kBlock / 2);
  try {
    resampler_.emplace(format, cut_.rate, static_cast<int>(pending_.size()));
  } catch (const InputError& error) {
    throw InputError("{}: {}", name(), error.what());
  }
}

}  // namespace earmark
