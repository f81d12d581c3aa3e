#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/message.h"

namespace earmark::server {

// A file of the web app, or the API's description.
std::optional<Response> page_at(std::string_view path);

// For every response. It lets in nothing from outside, and no inline script but the audit report's.
const std::string& content_security_policy();

}  // namespace earmark::server
