#pragma once

#include <string>

#include "server/message.h"
#include "server/serve.h"

namespace earmark::server {

// Who may ask.
class Guard {
 public:
  // Throws InputError for options that would leave the store open to others.
  explicit Guard(const Options& options);

  bool has_token() const { return !token_digest_.empty(); }

  // These throw Refused. A page may be reached by a link from anywhere, and an operation only from our own pages.
  void require_own_host(const Request& request) const;
  void require_own_site(const Request& request) const;
  void require_token(const Request& request) const;

 private:
  std::string token_digest_;
  std::string proxy_;
  bool own_tls_;
};

}  // namespace earmark::server
