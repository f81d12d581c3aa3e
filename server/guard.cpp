#include "server/guard.h"

#include <arpa/inet.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"

namespace earmark::server {
namespace {

constexpr std::string_view kSecureScheme = "https://";

bool is_loopback(const std::string& name) {
  in_addr four{};
  in6_addr six{};
  if (inet_pton(AF_INET, name.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
  return inet_pton(AF_INET6, name.c_str(), &six) == 1 ? IN6_IS_ADDR_LOOPBACK(&six) : ascii_lower(name) == "localhost";
}

// Without its port or brackets; empty if it is no host.
std::string name_of_host(std::string_view host) {
  static const RE2 pattern(R"((?:\[([0-9a-fA-F:.]+)\]|([\w.-]+))(?::\d+)?)");
  std::string bracketed;
  std::string plain;
  RE2::FullMatch({host.data(), host.size()}, pattern, &bracketed, &plain);
  return ascii_lower(bracketed + plain);
}

std::string token_of(const Options& options) {
  constexpr size_t kShortest = 16;
  constexpr size_t kLargestFile = 1 << 20;
  const bool from_file = !options.token_file.empty();
  std::string token(trimmed(from_file ? read_utf8(options.token_file, kLargestFile) : environment("EARMARK_TOKEN")));
  if (token.empty() && !from_file) return token;
  if (token.size() < kShortest || !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; }))
    throw InputError("the token has to be {} ASCII characters or more, with no space; `openssl rand -hex 16` makes one",
                     kShortest);
  return token;
}

// As a browser spells it in Origin.
std::string origin_of_proxy(const std::string& given) {
  std::string origin = ascii_lower(given);
  if (origin.ends_with('/')) origin.pop_back();
  if (origin.ends_with(":443")) origin.resize(origin.rfind(':'));
  if (!given.empty() &&
      !(origin.starts_with(kSecureScheme) && !name_of_host(origin.substr(kSecureScheme.size())).empty()))
    throw InputError(
        "--proxy is '{}', and has to be the proxy's https address with no path, such as https://voice.example.org",
        given);
  return origin;
}

}  // namespace

Guard::Guard(const Options& options) : proxy_(origin_of_proxy(options.proxy)), own_tls_(!options.certificate.empty()) {
  if (const std::string token = token_of(options); !token.empty()) token_digest_ = sha256(token);
  if (options.certificate.empty() != options.key.empty()) throw InputError("--cert and --key go together");
  if (is_loopback(options.host) && proxy_.empty()) return;
  const std::string who =
      proxy_.empty() ? fmt::format("other machines can reach {}", options.host) : "a proxy lets others in";
  if (!has_token()) throw InputError("{}, so it takes a token: --token-file FILE, or EARMARK_TOKEN", who);
  if (!own_tls_ && proxy_.empty())
    throw InputError("{}, so it takes TLS: --cert and --key, or --proxy https://NAME if a proxy in front has it", who);
}

// A site can point its own name at this machine, but it cannot make a browser send ours, nor can it hold our
// certificate and token.
void Guard::require_own_host(const Request& request) const {
  const std::string name = name_of_host(request.host);
  if (is_loopback(name) || (!name.empty() && own_tls_ && has_token())) return;
  if (!proxy_.empty() && name == name_of_host(proxy_.substr(kSecureScheme.size()))) return;
  throw Refused(403,
                fmt::format("this server does not answer to the host '{}'{}", printable(request.host),
                            proxy_.empty() ? "; use the address that it printed" : "; have the proxy pass on Host"));
}

void Guard::require_own_site(const Request& request) const {
  const std::string origin = ascii_lower(request.origin);
  const bool own_origin =
      origin.empty() || origin == proxy_ || origin == (own_tls_ ? "https://" : "http://") + ascii_lower(request.host);
  // An <audio> or <img> on another site sends no Origin.
  const bool own_site =
      request.fetch_site.empty() || request.fetch_site == "same-origin" || request.fetch_site == "none";
  if (!own_origin || !own_site) throw Refused(403, "other web sites may not use this server");
}

void Guard::require_token(const Request& request) const {
  constexpr std::string_view kScheme = "bearer ";
  const std::string_view given = request.authorization;
  // Digests are compared, so the time that it takes tells nothing of the token.
  if (!has_token() ||
      (ascii_lower(given).starts_with(kScheme) && sha256(trimmed(given.substr(kScheme.size()))) == token_digest_))
    return;
  throw Refused(401, given.empty() ? "this server takes a token: Authorization: Bearer TOKEN" : "the token is wrong");
}

}  // namespace earmark::server
