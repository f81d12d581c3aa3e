#include "hearing/voices.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "audio/channels.h"
#include "audio/decoder.h"
#include "base/error.h"
#include "base/text.h"
#include "hearing/imported.h"
#include "hearing/transcript.h"
#include "math/matrix.h"
#include "text/text_file.h"

namespace earmark {
namespace {

int chosen_channel(const Decoder& decoder, const Sample& sample) {
  const int channel = sample.any_channel_if_mono && decoder.channels() == 1 ? 0 : sample.channel;
  if (std::cmp_greater(channel, decoder.channels())) {
    throw InputError("{}: there is no channel {}; it has {}", decoder.name(), channel,
                     count_of(decoder.channels(), "channel"));
  }
  return channel;
}

void join(Voice& voice, Voice other) {
  if (other.evidence.conditions.snr_db > voice.evidence.conditions.snr_db) {
    voice.evidence = std::move(other.evidence);
    voice.speech = std::move(other.speech);
    voice.splices = std::move(other.splices);
  }
}

// Drops the channels with no speech, and keeps the clearest of those that heard the same voice.
std::vector<Voice> distinct_voices(std::vector<Extractor>& extractors, const std::vector<Envelope>& envelopes) {
  std::vector<Voice> voices;
  Voice nothing;
  for (size_t c = 0; c < extractors.size(); ++c) {
    Voice voice = extractors[c].finish();
    voice.channel = static_cast<int>(c) + 1;
    if (!voice.evidence.usable()) {
      if (voice.evidence.conditions.seconds >= nothing.evidence.conditions.seconds) nothing = std::move(voice);
      continue;
    }
    const auto same = std::ranges::find_if(voices, [&](const Voice& earlier) {
      return envelopes[c].follows(envelopes[static_cast<size_t>(earlier.channel) - 1]);
    });
    if (same == voices.end()) {
      voices.push_back(std::move(voice));
    } else {
      join(*same, std::move(voice));
    }
  }
  if (voices.empty()) voices.push_back(std::move(nothing));
  if (voices.size() == 1) voices.front().channel = 0;
  return voices;
}

// Reads a recording's blocks, and refuses it once they pass a limit.
class LimitedDecoder : public Decoder {
 public:
  LimitedDecoder(const Sample& sample, double most_seconds) : Decoder(sample, sample.span), most_(most_seconds) {}

  bool seems_too_long() const { return stated_seconds() * static_cast<double>(channels()) > most_; }

  bool next(std::vector<Sound>& block) {
    if (!read(block)) return false;
    seconds_ += seconds_of(block.front().size() * block.size());
    if (seconds_ <= most_) return true;
    throw InputError("{}: it is longer than {:g} minutes, counting each channel, which is the limit here; split it",
                     name(), most_ / 60);
  }

 private:
  double most_;
  double seconds_ = 0;
};

// Decoding alone is many times quicker than listening, and a header may be wrong.
void check_length(const Sample& sample, double most_seconds) {
  LimitedDecoder decoder(sample, most_seconds);
  for (std::vector<Sound> block; decoder.next(block);) block.clear();
}

std::vector<Voice> hear_sound(const Embedders& embedders, const Sample& sample, Listening listening) {
  if (is_imported(sample)) {
    std::vector<Voice> voices(1);
    voices.front().evidence = import_evidence(embedders, sample);
    voices.front().evidence.line = sample.line;
    return voices;
  }
  LimitedDecoder decoder(sample, listening.most_seconds);
  if (decoder.seems_too_long() && std::filesystem::is_regular_file(sample.path))
    check_length(sample, listening.most_seconds);
  const int channel = chosen_channel(decoder, sample);
  const bool one_track = channel > 0 || decoder.channels() == 1;
  std::vector<Extractor> extractors = {Extractor(embedders, listening)};
  std::vector<Envelope> envelopes(decoder.channels());
  for (std::vector<Sound> block; decoder.next(block);) {
    if (one_track) {
      extractors.front().feed(block[static_cast<size_t>(std::max(1, channel)) - 1]);
      continue;
    }
    for (size_t c = 0; c < block.size(); ++c) envelopes[c].feed(block[c]);
    // While the channels agree, one extractor serves them all. When they first differ, each gets a copy of it.
    if (const auto mix = extractors.size() == 1 ? mix_if_same(block) : std::nullopt) {
      extractors.front().feed(*mix);
      continue;
    }
    extractors.resize(block.size(), extractors.front());
    for (size_t c = 0; c < block.size(); ++c) extractors[c].feed(block[c]);
  }
  std::vector<Voice> voices = distinct_voices(extractors, envelopes);
  if (channel > 0) voices.front().channel = channel;
  for (Voice& voice : voices) voice.evidence.line = sample.line;
  return voices;
}

}  // namespace

std::vector<Voice> hear_voices(const Embedders& embedders, const Sample& sample, Listening listening) {
  const bool by_voice = !embedders.empty() && !sample.is_text;
  const bool by_words = listening.words && has_words(sample);
  if (!by_voice && !by_words) {
    throw InputError(
        "{}: {}", sample.id,
        sample.is_text
            ? "this is text, and here a voice is needed; for words, use a model such as prose"
            : "this is not text, and here words are needed; name its transcript with --transcript, or in a manifest");
  }
  std::vector<Voice> voices = by_voice ? hear_sound(embedders, sample, listening) : std::vector<Voice>();
  if (by_words) add_words(sample, listening, voices);
  return voices;
}

Voice hear_voice(const Embedders& embedders, const Sample& sample, Listening listening) {
  std::vector<Voice> voices = hear_voices(embedders, sample, listening);
  if (voices.size() > 1) {
    std::vector<int> channels(voices.size());
    std::ranges::transform(voices, channels.begin(), &Voice::channel);
    throw InputError(
        "{}: channels {} carry different speech; choose one with --channel, or a manifest's channel column", sample.id,
        fmt::join(channels, " and "));
  }
  return std::move(voices.front());
}

Sound read_voice(const Sample& sample, double seconds, int rate) {
  Decoder decoder(sample, {sample.span.start, std::min(sample.span.end, sample.span.start + seconds)}, rate);
  const int channel = chosen_channel(decoder, sample);
  std::vector<Sound> channels(decoder.channels());
  for (std::vector<Sound> block; decoder.read(block);) {
    if (channels.front().empty()) {
      channels.swap(block);
      continue;
    }
    for (size_t c = 0; c < block.size(); ++c) channels[c].insert(channels[c].end(), block[c].begin(), block[c].end());
  }
  if (channel > 0 || channels.size() == 1) return std::move(channels[static_cast<size_t>(std::max(1, channel)) - 1]);
  return std::ranges::max(channels, {}, level_db);
}

}  // namespace earmark
