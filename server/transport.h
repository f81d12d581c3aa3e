#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "server/message.h"
#include "server/serve.h"

namespace earmark::server {

// Each has workers of its own: what is quick does not wait behind long recordings, and removals, which mostly wait for
// the store to be rewritten, hold up nothing else.
enum class Lane : uint8_t { quick, slow, removal };

struct Service {
  // Before the body is read, on the thread that serves every connection: a page or a refusal, or nothing to go on.
  std::function<std::optional<Response>(const Request&)> receive;

  std::function<Lane(const Request&)> lane_of;
  std::function<Response(const Request&)> perform;

  std::function<void(const std::string& address)> on_listening;
};

// HTTP/1.1, with or without TLS, within the `limits`. On SIGINT or SIGTERM it answers the requests that have been
// started, refuses those that wait, and returns.
void listen(const Options& options, int workers, const Service& service);

}  // namespace earmark::server
