extern "C" {
#include <libavcodec/avcodec.h>
}

#include <algorithm>
#include <new>
#include <utility>

#include "audio/decoder.h"
#include "audio/demuxer.h"
#include "audio/sound_stream.h"
#include "base/error.h"

namespace earmark {
namespace {

class FileStream final : public SoundStream {
 public:
  FileStream(const Path& path, const Cut& cut)
      : SoundStream(path == "-" ? "standard input" : path.string(), cut),
        demuxer_(path, cut.block < Decoder::kBlock),
        packet_(av_packet_alloc()),
        frame_(av_frame_alloc()) {
    open_codec();
    jumped_ = place_to_jump_to() > 0 && demuxer_.seek(place_to_jump_to());
    // Only a decoded frame is sure to tell the number of channels.
    while (!ended() && channels() == 0) fetch();
    assume_channels(codec_->ch_layout.nb_channels);
  }

  double stated_seconds() const override {
    return static_cast<double>(std::max<int64_t>(0, demuxer_.stream().duration)) * av_q2d(demuxer_.stream().time_base);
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

  void fetch() override {
    const bool last = !demuxer_.read(*packet_);
    int status = avcodec_send_packet(codec_.get(), last ? nullptr : packet_.get());
    while (status >= 0 && (status = avcodec_receive_frame(codec_.get(), frame_.get())) >= 0) convert_frame();
    if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) ++bad_packets_;
    if (!last) return;
    end();
    // Players pass over a bad packet, and so do we. FFmpeg also calls AMR's frames of silence bad.
    const bool amr = codec_->codec_id == AV_CODEC_ID_AMR_NB || codec_->codec_id == AV_CODEC_ID_AMR_WB;
    if (bad_packets_ > 0 && (good_frames_ == 0 || (!amr && bad_packets_ > 2 + good_frames_ / 10))) undecodable();
  }

  void convert_frame() {
    ++good_frames_;
    if (std::exchange(jumped_, false)) {
      const AVStream& stream = demuxer_.stream();
      if (frame_->best_effort_timestamp == AV_NOPTS_VALUE) {
        throw InputError("{}: the file has no times to find a start by; convert it to WAV or FLAC", name());
      }
      const int64_t first = stream.start_time == AV_NOPTS_VALUE ? 0 : stream.start_time;
      const int64_t position = av_rescale_q(frame_->best_effort_timestamp - first, stream.time_base, {1, rate()});
      note_jump(static_cast<size_t>(std::max<int64_t>(0, position)));
    }
    take({static_cast<AVSampleFormat>(frame_->format), frame_->sample_rate, frame_->ch_layout.nb_channels},
         frame_->extended_data, frame_->nb_samples);
  }

  Demuxer demuxer_;
  Handle<AVCodecContext, avcodec_free_context> codec_;
  Handle<AVPacket, av_packet_free> packet_;
  Handle<AVFrame, av_frame_free> frame_;
  size_t good_frames_ = 0;
  size_t bad_packets_ = 0;
  bool jumped_ = false;
};

}  // namespace

std::unique_ptr<SoundStream> file_stream(const Path& path, const SoundStream::Cut& cut) {
  return std::make_unique<FileStream>(path, cut);
}

}  // namespace earmark
