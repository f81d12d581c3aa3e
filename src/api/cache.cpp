#include "api/cache.h"

#include <algorithm>

namespace earmark::api {

std::shared_ptr<Cache::Slot> Cache::slot_named(const std::string& name) {
  // A program may go through thousands of stores, and each has files open.
  constexpr size_t kMostSlots = 64;
  const std::scoped_lock lock(mutex_);
  const auto found =
      std::ranges::find(latest_first_, name, [](const auto& entry) -> const std::string& { return entry.first; });
  if (found == latest_first_.end()) {
    latest_first_.emplace_front(name, std::make_shared<Slot>());
  } else {
    latest_first_.splice(latest_first_.begin(), latest_first_, found);
  }
  if (latest_first_.size() > kMostSlots) latest_first_.pop_back();
  return latest_first_.front().second;
}

}  // namespace earmark::api
