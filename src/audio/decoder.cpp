#include "audio/decoder.h"

#include "audio/sound_stream.h"

namespace earmark {

Decoder::Decoder(const Path& path, Span span, int rate, size_t block)
    : stream_(file_stream(path, {span, rate, block})) {}

Decoder::Decoder(const Sample& sample, Span span, int rate)
    : stream_(sample.sound ? array_stream(*sample.sound, sample.id, {span, rate, kBlock})
                           : file_stream(sample.path, {span, rate, kBlock})) {}

Decoder::~Decoder() = default;

const std::string& Decoder::name() const { return stream_->name(); }

size_t Decoder::channels() const { return stream_->channels(); }

double Decoder::stated_seconds() const { return stream_->stated_seconds(); }

bool Decoder::read(std::vector<Sound>& block) { return stream_->read(block); }

Sound read_sound(const Path& path) {
  Decoder decoder(path);
  Sound sound;
  for (std::vector<Sound> block; decoder.read(block);) sound.insert(sound.end(), block[0].begin(), block[0].end());
  return sound;
}

}  // namespace earmark
