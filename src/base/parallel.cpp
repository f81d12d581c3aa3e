#include "base/parallel.h"

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace earmark {

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void parallel_for(size_t count, int threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const auto drain = [&] {
    try {
      for (size_t i = next++; i < count; i = next++) work(i);
    } catch (...) {
      next = count;
      const std::scoped_lock lock(failure_mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (size_t i = 1; i < std::min(count, static_cast<size_t>(threads)); ++i) helpers.emplace_back(drain);
    drain();
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_runs(size_t count, size_t size, int threads, const std::function<void(size_t, size_t)>& work) {
  parallel_for((count + size - 1) / size, threads,
               [&](size_t run) { work(run * size, std::min(count, (run + 1) * size)); });
}

void parallel_pipeline(size_t count, size_t window, int threads, const std::function<void(size_t)>& produce,
                       const std::function<void(size_t)>& consume) {
  std::mutex mutex;
  std::condition_variable moved;
  std::vector<bool> ready(window);
  size_t consumed = 0;
  bool failed = false;
  parallel_for(count, threads, [&](size_t i) {
    std::unique_lock lock(mutex);
    moved.wait(lock, [&] { return failed || i < consumed + window; });
    if (failed) return;
    try {
      lock.unlock();
      produce(i);
      lock.lock();
      ready[i % window] = true;
      // Whoever takes the next result's mark consumes it, and then those that are waiting behind it.
      while (!failed && ready[consumed % window]) {
        const size_t next = consumed;
        ready[next % window] = false;
        lock.unlock();
        consume(next);
        lock.lock();
        ++consumed;
        moved.notify_all();
      }
    } catch (...) {
      lock.lock();
      failed = true;
      moved.notify_all();
      throw;
    }
  });
}

}  // namespace earmark
