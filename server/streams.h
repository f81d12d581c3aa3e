#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "api/live.h"
#include "audio/pcm.h"

namespace earmark::server {

// The live streams that are open. Threads may share it. Each call gives the stream's latest answer as JSON.
class Streams {
 public:
  std::string open(int rate, api::LiveStream::Aim aim, const api::Settings& settings);
  std::string feed(const std::string& session, std::string_view samples);
  std::string close(const std::string& session);

 private:
  using Clock = std::chrono::steady_clock;

  struct Stream {
    Stream(int rate, api::LiveStream::Aim aim, const api::Settings& settings)
        : rate(rate), pcm(rate), live(aim, "microphone", settings) {}

    int rate;
    PcmStream pcm;
    api::LiveStream live;
    std::mutex feeding;
    Clock::time_point last_used = Clock::now();  // under the lock of all
  };

  std::shared_ptr<Stream> find(const std::string& session);
  void drop_idle();

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Stream>> streams_;
};

}  // namespace earmark::server
