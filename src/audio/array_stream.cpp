#include <algorithm>

#include "audio/sound_stream.h"

namespace earmark {
namespace {

class ArrayStream final : public SoundStream {
 public:
  ArrayStream(const SoundArray& array, const std::string& name, const Cut& cut)
      : SoundStream(name, cut), array_(array), format_(Resampler::Format::of(array)) {
    // This checks the rate and the channels.
    take(format_, nullptr, 0);
    const auto seconds = static_cast<size_t>(place_to_jump_to());
    next_ = std::min(array.frames, seconds * static_cast<size_t>(array.rate));
    note_jump(seconds * static_cast<size_t>(rate()));
  }

  double stated_seconds() const override { return static_cast<double>(array_.frames) / array_.rate; }

 private:
  void fetch() override {
    constexpr size_t kStep = 1 << 14;
    const size_t count = std::min(kStep, array_.frames - next_);
    if (count == 0) return end();
    take(format_, planes_of(array_, next_).data(), static_cast<int>(count));
    next_ += count;
  }

  SoundArray array_;
  Resampler::Format format_;
  size_t next_ = 0;
};

}  // namespace

std::unique_ptr<SoundStream> array_stream(const SoundArray& array, const std::string& name,
                                          const SoundStream::Cut& cut) {
  return std::make_unique<ArrayStream>(array, name, cut);
}

}  // namespace earmark
