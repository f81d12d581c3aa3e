#include "api/open_store.h"

#include <atomic>
#include <chrono>
#include <list>
#include <thread>

#include "base/error.h"

namespace earmark::api {

struct OpenStore::Idle {
  std::mutex mutex;
  std::list<Store> stores;

  std::optional<Store> take() {
    const std::scoped_lock lock(mutex);
    stores.remove_if([](const Store& store) { return store.database().has_moved(); });
    if (stores.empty()) return {};
    Store store = std::move(stores.back());
    stores.pop_back();
    return store;
  }
};

OpenStore::~OpenStore() {
  if (database().handle() == nullptr) return;
  const std::scoped_lock lock(idle_->mutex);
  idle_->stores.push_back(std::move(*this));
}

OpenStore open_store(const Settings& settings) {
  using Idle = OpenStore::Idle;
  const Path path = settings.store_path();
  const auto idle = settings.cache->get<Idle>("idle " + std::filesystem::absolute(path).string(), "",
                                              [](const Idle*) { return std::make_shared<Idle>(); });
  std::optional<Store> store = idle->take();
  if (!store) store = Store::open(path);
  if (!store) nobody_in(path);
  return {std::move(*store), idle};
}

void nobody_in(const Path& store) {
  throw InputError("nobody is enrolled in {}; start with: earmark enroll NAME FILE", store.string());
}

void scrub(Store& store, const Settings& settings) {
  using Clock = std::chrono::steady_clock;
  // It holds up everyone else, so a rest follows, in which more removals gather.
  constexpr int kRestToWork = 25;
  constexpr Clock::duration kLongestRest = std::chrono::seconds(1);
  struct Scrubs {
    std::atomic<size_t> asked = 0;
    std::mutex mutex;
    size_t served = 0;
    Clock::time_point next_allowed;
  };
  const auto scrubs = settings.cache->get<Scrubs>("scrubs " + store.path().string(), "",
                                                  [](const Scrubs*) { return std::make_shared<Scrubs>(); });
  const size_t own = ++scrubs->asked;
  const std::scoped_lock lock(scrubs->mutex);
  if (scrubs->served >= own) return;
  std::this_thread::sleep_until(scrubs->next_allowed);
  const size_t asked = scrubs->asked;
  const Clock::time_point start = Clock::now();
  store.scrub();
  scrubs->next_allowed = Clock::now() + std::min(kLongestRest, kRestToWork * (Clock::now() - start));
  scrubs->served = asked;
}

}  // namespace earmark::api
