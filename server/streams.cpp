#include "server/streams.h"

#include <fmt/core.h>

#include <random>

#include "api/json.h"
#include "server/message.h"

namespace earmark::server {

void Streams::drop_idle() {
  std::erase_if(streams_, [now = Clock::now()](const auto& entry) {
    return now - entry.second->last_used > limits::kIdleStream;
  });
}

std::string Streams::open(int rate, api::LiveStream::Aim aim, const api::Settings& settings) {
  const auto stream = std::make_shared<Stream>(rate, aim, settings);
  std::random_device random;
  const std::string session = fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  const std::scoped_lock lock(mutex_);
  drop_idle();
  if (streams_.size() >= limits::kStreams)
    throw Refused(503, fmt::format("busy: {} streams are open, which is the limit", limits::kStreams));
  streams_[session] = stream;
  return api::to_json(stream->live.latest(), session);
}

std::shared_ptr<Streams::Stream> Streams::find(const std::string& session) {
  const std::scoped_lock lock(mutex_);
  drop_idle();
  const auto found = streams_.find(session);
  if (found == streams_.end())
    throw Refused(404, fmt::format("there is no such stream; one ends after {} s with no sound sent",
                                   limits::kIdleStream.count()));
  found->second->last_used = Clock::now();
  return found->second;
}

std::string Streams::feed(const std::string& session, std::string_view samples) {
  const auto stream = find(session);
  if (samples.size() > limits::kSecondsInAPiece * sizeof(int16_t) * static_cast<size_t>(stream->rate))
    throw Refused(413, fmt::format("a piece of a stream may be {} s long at most", limits::kSecondsInAPiece));
  const std::scoped_lock lock(stream->feeding);
  stream->live.feed(stream->pcm.convert(samples));
  return api::to_json(stream->live.latest());
}

std::string Streams::close(const std::string& session) {
  const auto stream = find(session);
  {
    const std::scoped_lock lock(mutex_);
    streams_.erase(session);
  }
  const std::scoped_lock lock(stream->feeding);
  return api::to_json(stream->live.finish());
}

}  // namespace earmark::server
