#include "server/pages.h"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <map>

#include "base/embed.h"
#include "pages.inc"
#include "report/document.h"

namespace earmark::server {

std::optional<Response> page_at(std::string_view path) {
  static const std::map<std::string_view, std::string_view> pages = {EARMARK_PAGES};
  static const std::map<std::string_view, std::string_view> types = {{".html", "text/html; charset=utf-8"},
                                                                     {".css", "text/css; charset=utf-8"},
                                                                     {".js", "text/javascript; charset=utf-8"},
                                                                     {".svg", "image/svg+xml"},
                                                                     {".json", "application/json"}};
  const auto page = pages.find(path == "/" ? "/index.html" : path);
  if (page == pages.end()) return {};
  return Response{std::string(page->second), types.at(page->first.substr(page->first.rfind('.')))};
}

const std::string& content_security_policy() {
  static const std::string policy = [] {
    const std::string script = report::inline_script();
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    std::array<unsigned char, 2 * SHA256_DIGEST_LENGTH> base64{};
    SHA256(reinterpret_cast<const unsigned char*>(script.data()), script.size(), digest.data());
    EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
    return fmt::format(
        "default-src 'self'; script-src 'self' 'sha256-{}'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "media-src 'self' blob:; base-uri about:; form-action 'self'; frame-ancestors 'self'",
        reinterpret_cast<const char*>(base64.data()));
  }();
  return policy;
}

}  // namespace earmark::server
