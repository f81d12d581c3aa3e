#pragma once

#include <cstdint>
#include <exception>
#include <string>

#include "base/files.h"
#include "base/handle.h"

extern "C" {
#include <libavformat/avformat.h>
}

namespace earmark {

// The packets of a file's main audio stream. FFmpeg sees only this file's bytes, and only through demuxers of plain
// media, so a playlist or a reference inside the file cannot make it open anything else.
class Demuxer {
 public:
  // One that is `live` reads little ahead.
  Demuxer(const Path& path, bool live);

  const AVStream& stream() const { return *stream_; }
  const std::string& name() const { return file_.name(); }

  // False at the end.
  bool read(AVPacket& packet);

  // Moves to `seconds` or somewhat before. False if it stayed where it was.
  bool seek(double seconds);

 private:
  static int read_bytes(void* self, uint8_t* buffer, int size);
  static int64_t seek_bytes(void* self, int64_t offset, int whence);
  static void free_io(AVIOContext* io);

  void open_container(const Path& path);
  void choose_stream();
  void rethrow_read_failure() const;

  InputFile file_;
  int most_read_;  // at a time, in bytes
  bool wav_ = false;
  bool started_ = false;
  std::string unread_;  // a pipe's first bytes, already looked at
  std::exception_ptr read_failure_;
  Handle<AVIOContext, free_io> io_;
  Handle<AVFormatContext, avformat_close_input> container_;
  AVStream* stream_ = nullptr;
};

std::string ffmpeg_message(int status);

}  // namespace earmark
