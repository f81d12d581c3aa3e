#include "server/serve.h"

#include <malloc.h>
#include <sys/resource.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "api/directory.h"
#include "server/guard.h"
#include "server/operations.h"
#include "server/pages.h"
#include "server/transport.h"

namespace earmark::server {
namespace {

std::optional<Response> receive(const Request& request, const Guard& guard) try {
  guard.require_own_host(request);
  if (auto page = request.method == "GET" ? page_at(request.path) : std::nullopt) return page;
  guard.require_own_site(request);
  if (request.path != "/health") guard.require_token(request);
  if (Query(request).operation() != "health") return {};
  return Response{nlohmann::json{{"status", "ok"},
                                 {"version", EARMARK_VERSION},
                                 {"token_required", guard.has_token()},
                                 {"most_body_bytes", limits::kBodyBytes}}
                      .dump()};
} catch (const std::exception&) {
  return refusal_for_exception();
}

Lane lane_of(const Request& request) {
  const std::string& path = request.path;
  if (path == "/speakers/forget" || path == "/speakers/undo" || path == "/log/clear") return Lane::removal;
  return request.method == "GET" || path.starts_with("/live/") || path == "/review/verdict" ? Lane::quick : Lane::slow;
}

// Each upload and each connection takes one.
void allow_many_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// So that the first request is as quick as the rest.
void warm_up(const api::Settings& settings, const std::optional<StoreModel>& stored) try {
  api::open_ears(*api::kept_model(settings, stored, {}), settings);
  if (stored && !stored->name.empty()) api::Directory::open(settings, {}, {});
} catch (const std::exception& error) {
  settings.notice(error.what());
}

}  // namespace

void serve(const Options& options, api::Settings settings,
           const std::function<void(const std::string&)>& on_listening) {
  settings.check();
  settings.bare_names = true;
  settings.longest_seconds = limits::kRecordingSeconds;
  settings.on_progress = {};
  const Guard guard(options);
  std::optional<StoreModel> stored;
  if (const std::optional<Store> store = Store::open(settings.store_path())) stored = store->model();
  if (!settings.model.empty()) api::require_fit(*api::kept_model(settings, stored, {}), stored, settings.store_path());
  allow_many_descriptors();
#ifdef __GLIBC__
  // Each of the allocator's arenas keeps its own peak, and by default nearly every worker would have one.
  mallopt(M_ARENA_MAX, 2 * settings.thread_count());
#endif
  Streams streams;
  std::jthread warming;
  // More workers than cores, as each spends part of its time waiting for the store.
  listen(options, 3 * settings.thread_count() + 2,
         {.receive = [&](const Request& request) { return receive(request, guard); },
          .lane_of = lane_of,
          .perform = [&](const Request& request) { return perform(request, settings, streams); },
          .on_listening =
              [&](const std::string& address) {
                on_listening(address);
                warming = std::jthread(warm_up, settings, stored);
              }});
}

}  // namespace earmark::server
