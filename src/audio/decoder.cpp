#include "audio/decoder.h"

extern "C" {
#include <libavcodec/avcodec.h>
}

#include <algorithm>
#include <cmath>
#include <new>
#include <optional>

#include "audio/demuxer.h"
#include "audio/resampler.h"
#include "base/error.h"
#include "math/matrix.h"

namespace earmark {

class Decoder::Stream {
 public:
  Stream(const Path& path, Span span, int rate, size_t block)
      : demuxer_(path, block < kBlock),
        rate_(rate),
        block_(block),
        packet_(av_packet_alloc()),
        frame_(av_frame_alloc()) {
    open_codec();
    // Lossy codecs need a run-up to settle after a jump.
    constexpr double kRunUp = 1;
    constexpr double kLatest = 1e9;
    const double start = std::min(span.start, kLatest);
    jumped_ = start > 2 * kRunUp && demuxer_.seek(std::floor(start - kRunUp));
    to_skip_ = static_cast<size_t>(start * rate);
    to_give_ = static_cast<size_t>(std::min(span.end, kLatest) * rate) - to_skip_;
    // Only a decoded frame is sure to tell the number of channels.
    while (!ended_ && pending_.empty()) decode_packet();
    if (pending_.empty())
      pending_.resize(static_cast<size_t>(std::clamp(codec_->ch_layout.nb_channels, 1, kMostChannels)));
  }

  const std::string& name() const { return demuxer_.name(); }
  size_t channels() const { return pending_.size(); }
  double stated_seconds() const {
    return static_cast<double>(std::max<int64_t>(0, demuxer_.stream().duration)) * av_q2d(demuxer_.stream().time_base);
  }

  bool read(std::vector<Sound>& block) {
    const size_t wanted = std::min(block_, to_give_);
    while (true) {
      const size_t skipped = std::min(to_skip_, pending_.front().size());
      drop(skipped);
      to_skip_ -= skipped;
      if (ended_ || pending_.front().size() >= wanted) break;
      decode_packet();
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
        throw InputError("{}: the file holds samples that are infinite or not numbers; export it again", name());
      }
    }
    to_give_ -= count;
    return count > 0;
  }

 private:
  void open_codec() {
    const AVCodecParameters* parameters = demuxer_.stream().codecpar;
    const AVCodec* codec = avcodec_find_decoder(parameters->codec_id);
    codec_.reset(avcodec_alloc_context3(codec));
    if (!codec_ || !packet_ || !frame_) throw std::bad_alloc();
    codec_->pkt_timebase = demuxer_.stream().time_base;
    if (codec == nullptr || avcodec_parameters_to_context(codec_.get(), parameters) < 0 ||
        avcodec_open2(codec_.get(), codec, nullptr) < 0) {
      undecodable();
    }
  }

  [[noreturn]] void undecodable() const {
    throw InputError("{}: its {} audio is damaged or of a kind that FFmpeg cannot decode; convert it to WAV or FLAC",
                     name(), avcodec_get_name(demuxer_.stream().codecpar->codec_id));
  }

  void drop(size_t count) {
    for (Sound& channel : pending_) channel.erase(channel.begin(), channel.begin() + static_cast<ptrdiff_t>(count));
  }

  void decode_packet() {
    ended_ = !demuxer_.read(*packet_);
    int status = avcodec_send_packet(codec_.get(), ended_ ? nullptr : packet_.get());
    while (status >= 0 && (status = avcodec_receive_frame(codec_.get(), frame_.get())) >= 0) convert_frame();
    if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) ++bad_packets_;
    if (!ended_) return;
    if (resampler_) resampler_->convert(nullptr, 0, pending_);
    // Players pass over a bad packet, and so do we. FFmpeg also calls AMR's frames of silence bad.
    const bool amr = codec_->codec_id == AV_CODEC_ID_AMR_NB || codec_->codec_id == AV_CODEC_ID_AMR_WB;
    if (bad_packets_ > 0 && (good_frames_ == 0 || (!amr && bad_packets_ > 2 + good_frames_ / 10))) undecodable();
  }

  void convert_frame() {
    ++good_frames_;
    const Resampler::Format format{static_cast<AVSampleFormat>(frame_->format), frame_->sample_rate,
                                   frame_->ch_layout.nb_channels};
    if (!resampler_ || resampler_->from() != format) change_format(format);
    if (std::exchange(jumped_, false)) {
      const AVStream& stream = demuxer_.stream();
      if (frame_->best_effort_timestamp == AV_NOPTS_VALUE) {
        throw InputError("{}: the file has no times to find a start by; convert it to WAV or FLAC", name());
      }
      const int64_t first = stream.start_time == AV_NOPTS_VALUE ? 0 : stream.start_time;
      const int64_t position = av_rescale_q(frame_->best_effort_timestamp - first, stream.time_base, {1, rate_});
      to_skip_ -= std::min(to_skip_, static_cast<size_t>(std::max<int64_t>(0, position)));
    }
    resampler_->convert(frame_->extended_data, frame_->nb_samples, pending_);
  }

  void change_format(const Resampler::Format& format) {
    if (format.rate < kLowestRate || format.rate > kHighestRate) {
      throw InputError("{}: its sample rate is {} Hz, and speech needs {} to {} Hz", name(), format.rate, kLowestRate,
                       kHighestRate);
    }
    if (format.channels > kMostChannels) {
      throw InputError("{}: it has {} channels, and the limit is {}", name(), format.channels, kMostChannels);
    }
    if (resampler_) resampler_->convert(nullptr, 0, pending_);
    if (pending_.empty()) pending_.resize(static_cast<size_t>(format.channels));
    for (Sound& channel : pending_) channel.reserve(kBlock + kBlock / 2);
    try {
      resampler_.emplace(format, rate_, static_cast<int>(pending_.size()));
    } catch (const InputError& error) {
      throw InputError("{}: {}", name(), error.what());
    }
  }

  Demuxer demuxer_;
  int rate_;
  size_t block_;
  Handle<AVCodecContext, avcodec_free_context> codec_;
  Handle<AVPacket, av_packet_free> packet_;
  Handle<AVFrame, av_frame_free> frame_;
  std::optional<Resampler> resampler_;
  std::vector<Sound> pending_;
  size_t to_skip_ = 0;
  size_t to_give_ = 0;
  size_t good_frames_ = 0;
  size_t bad_packets_ = 0;
  bool jumped_ = false;
  bool ended_ = false;
};

Decoder::Decoder(const Path& path, Span span, int rate, size_t block)
    : stream_(std::make_unique<Stream>(path, span, rate, block)) {}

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
