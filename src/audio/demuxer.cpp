#include "audio/demuxer.h"

extern "C" {
#include <libavutil/opt.h>
}
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <new>
#include <span>
#include <utility>

#include "base/error.h"

namespace earmark {
namespace {

// Headerless PCM is left out, since its rate would be a guess. Raw G.722 and GSM have only one rate.
constexpr const char* kMediaFormats =
    "aac,ac3,aiff,amr,amrnb,amrwb,ape,asf,au,avi,caf,dss,dts,eac3,flac,flv,g722,gsm,ircam,loas,matroska,mov,mp3,mpc,"
    "mpc8,"
    "mpeg,mpegts,mxf,nistsphere,nut,ogg,rm,shn,sox,tta,voc,w64,wav,wv";

constexpr int kBufferSize = 1 << 16;
constexpr int kShortPacket = 1024;
constexpr int64_t kNearLongestWav = 0x7f000000;

}  // namespace

std::string ffmpeg_message(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

Demuxer::Demuxer(const Path& path, bool live) : file_(path), most_read_(live ? kShortPacket : kBufferSize) {
  static std::once_flag silenced;
  // The level is the whole process's, so one that the host has chosen stays.
  std::call_once(silenced, [] {
    if (av_log_get_level() == AV_LOG_INFO) av_log_set_level(AV_LOG_QUIET);
  });

  unread_.resize(12);
  unread_.resize(file_.read(unread_.data(), unread_.size()));
  if (unread_.empty()) throw InputError("{}: the file is empty", name());
  // MP4 and CAF may keep their index at the end, so they cannot be read in one pass.
  if (!file_.seekable() && (unread_.find("ftyp") == 4 || unread_.starts_with("caff"))) file_.spool(unread_);
  wav_ = unread_.starts_with("RIFF") && unread_.ends_with("WAVE");
  if (file_.seekable()) {
    unread_.clear();
    lseek(file_.descriptor(), 0, SEEK_SET);
  }
  open_container(path);
  choose_stream();
}

void Demuxer::open_container(const Path& path) {
  io_.reset(avio_alloc_context(static_cast<unsigned char*>(av_malloc(kBufferSize)), kBufferSize, 0, this, read_bytes,
                               nullptr, file_.seekable() ? seek_bytes : nullptr));
  AVFormatContext* container = avformat_alloc_context();
  if (!io_ || container == nullptr) throw std::bad_alloc();
  container->pb = io_.get();
  container->format_whitelist = av_strdup(kMediaFormats);
  container->protocol_whitelist = av_strdup("none");
  // FFmpeg would search a WAV's first 32 packets for every format that might hide there, which takes twenty times as
  // long as decoding a sentence. One packet shows that too.
  if (wav_) container->max_probe_packets = 1;
  // The extension is all that tells raw G.722 or GSM.
  const int status = avformat_open_input(&container, ("media" + path.extension().string()).c_str(),
                                         wav_ ? av_find_input_format("wav") : nullptr, nullptr);
  container_.reset(container);
  rethrow_read_failure();
  if (status < 0) {
    throw InputError("{}: this is not an audio or video file that can be read, or it is damaged ({})", name(),
                     ffmpeg_message(status));
  }
}

void Demuxer::choose_stream() {
  const auto best = [&] { return av_find_best_stream(container_.get(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0); };
  // Probing decodes the start twice, so it is kept for containers whose header does not describe the audio.
  const AVCodecParameters* only = container_->nb_streams == 1 ? container_->streams[0]->codecpar : nullptr;
  const bool described = only != nullptr && only->codec_id == AV_CODEC_ID_FLAC && only->extradata_size > 0;
  int index = described ? 0 : best();
  if (index < 0) {
    avformat_find_stream_info(container_.get(), nullptr);
    rethrow_read_failure();
    index = best();
  }
  if (index < 0) throw InputError("{}: there is no audio track in this file", name());
  stream_ = container_->streams[index];
  for (AVStream* stream : std::span(container_->streams, container_->nb_streams)) {
    if (stream != stream_) stream->discard = AVDISCARD_ALL;
  }
}

bool Demuxer::read(AVPacket& packet) {
  while (true) {
    av_packet_unref(&packet);
    // The packet that is searched is short, and the rest are long.
    if (wav_)
      av_opt_set_int(container_->priv_data, "max_size", std::exchange(started_, true) ? most_read_ : kShortPacket, 0);
    // A writer that cannot go back states the longest length that it can, and may go on past that.
    if (wav_ && avio_tell(io_.get()) > kNearLongestWav && !file_.seekable())
      av_opt_set_int(container_->priv_data, "ignore_length", 1, 0);
    const int status = av_read_frame(container_.get(), &packet);
    rethrow_read_failure();
    // A recording that was cut off is good up to the cut, whatever the demuxer makes of its last bytes.
    if (status == AVERROR_EOF || (status < 0 && avio_feof(io_.get()) != 0)) return false;
    if (status < 0) throw InputError("{}: the file is damaged ({})", name(), ffmpeg_message(status));
    if (packet.stream_index == stream_->index) return true;
  }
}

bool Demuxer::seek(double seconds) {
  const int64_t first = stream_->start_time == AV_NOPTS_VALUE ? 0 : stream_->start_time;
  const int64_t time = first + static_cast<int64_t>(seconds / av_q2d(stream_->time_base));
  return file_.seekable() && av_seek_frame(container_.get(), stream_->index, time, AVSEEK_FLAG_BACKWARD) >= 0;
}

void Demuxer::rethrow_read_failure() const {
  if (read_failure_) std::rethrow_exception(read_failure_);
}

int Demuxer::read_bytes(void* self, uint8_t* buffer, int size) {
  auto& demuxer = *static_cast<Demuxer*>(self);
  auto* bytes = reinterpret_cast<char*>(buffer);
  size = std::min(size, demuxer.most_read_);
  try {
    size_t count = demuxer.unread_.copy(bytes, static_cast<size_t>(size));
    demuxer.unread_.erase(0, count);
    count += demuxer.file_.read(bytes + count, static_cast<size_t>(size) - count);
    return count == 0 ? AVERROR_EOF : static_cast<int>(count);
  } catch (...) {
    // An exception must not unwind through C.
    demuxer.read_failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

int64_t Demuxer::seek_bytes(void* self, int64_t offset, int whence) {
  const int descriptor = static_cast<Demuxer*>(self)->file_.descriptor();
  if ((whence & AVSEEK_SIZE) == 0) return lseek(descriptor, offset, whence & ~AVSEEK_FORCE);
  struct stat status = {};
  return fstat(descriptor, &status) == 0 ? status.st_size : -1;
}

void Demuxer::free_io(AVIOContext* io) {
  av_freep(static_cast<void*>(&io->buffer));
  avio_context_free(&io);
}

}  // namespace earmark
