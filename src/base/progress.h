#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <string_view>

namespace earmark {

// Told how far a long task has come. Calls may come from any thread, but never two at once.
using OnProgress = std::function<void(std::string_view task, size_t done, size_t total)>;

class Progress {
 public:
  Progress(const OnProgress& listener, std::string_view task, size_t total)
      : listener_(listener), task_(task), total_(total) {}

  void advance(size_t count = 1) {
    if (!listener_) return;
    const std::scoped_lock lock(mutex_);
    listener_(task_, done_ += count, total_);
  }

 private:
  const OnProgress& listener_;
  std::string_view task_;
  size_t total_;
  size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace earmark
