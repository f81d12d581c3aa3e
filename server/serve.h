#pragma once

#include <functional>
#include <string>

#include "api/settings.h"

namespace earmark::server {

struct Options {
  std::string host = "127.0.0.1";  // an IP address, or localhost
  int port = 8737;                 // 0 takes a free one
  Path token_file;                 // else EARMARK_TOKEN, else there is no token
  Path certificate;
  Path key;
  std::string proxy;  // the https origin at which a proxy in front is reached
};

// Calls `on_listening` with the address, and serves until SIGINT or SIGTERM. Throws InputError for options that would
// leave the store open to others.
void serve(const Options& options, api::Settings settings, const std::function<void(const std::string&)>& on_listening);

}  // namespace earmark::server
