#pragma once

#include <functional>
#include <optional>

#include "server/message.h"
#include "server/serve.h"

namespace earmark::server {

struct Service {
  // Before the body is read, on the thread that serves every connection: a page or a refusal, or nothing to go on.
  std::function<std::optional<Response>(const Request&)> receive;

  // Those that are quick have workers of their own, and do not wait behind long recordings.
  std::function<bool(const Request&)> is_quick;
  std::function<Response(const Request&)> perform;

  std::function<void(const std::string& address)> on_listening;
};

// HTTP/1.1, with or without TLS, within the `limits`. On SIGINT or SIGTERM it answers the requests that have been
// started, refuses those that wait, and returns.
void listen(const Options& options, int workers, const Service& service);

}  // namespace earmark::server
