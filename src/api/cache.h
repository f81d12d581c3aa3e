#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace earmark::api {

// What one operation leaves for the next in a long-lived process: loaded models, and a store's voiceprints.
// Threads may share it.
class Cache {
 public:
  // What is kept under `name`, if it is of this version. Else `make(the earlier one, or null)`, for which others who
  // ask for that name wait.
  template <typename T, typename Make>
  std::shared_ptr<T> get(const std::string& name, const std::string& version, Make make) {
    const std::shared_ptr<Slot> held = slot_named(name);
    Slot& slot = *held;
    const std::scoped_lock lock(slot.mutex);
    auto value = std::static_pointer_cast<T>(slot.value);
    if (value && slot.version == version) return value;
    value = make(value.get());
    slot.value = std::const_pointer_cast<std::remove_const_t<T>>(value);
    slot.version = version;
    return value;
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::string version;
    std::shared_ptr<void> value;
  };

  std::shared_ptr<Slot> slot_named(const std::string& name);

  std::mutex mutex_;
  std::list<std::pair<std::string, std::shared_ptr<Slot>>> latest_first_;
};

}  // namespace earmark::api
