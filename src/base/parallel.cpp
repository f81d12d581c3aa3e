#include "base/parallel.h"

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <future>
#include <mutex>

#include "base/interrupt.h"

namespace earmark {

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void parallel_for(size_t count, int threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const auto drain = [&, interrupter = Interrupter::current()] {
    Interrupter::current() = interrupter;
    try {
      for (size_t i = next++; i < count; i = next++) {
        check_interrupt();
        work(i);
      }
    } catch (...) {
      next = count;
      const std::scoped_lock lock(failure_mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  {
    std::vector<std::future<void>> helpers(std::max<size_t>(1, std::min(count, static_cast<size_t>(threads))) - 1);
    for (std::future<void>& helper : helpers) helper = std::async(std::launch::async, drain);
    drain();
    // This may be the one thread that can learn of an interruption.
    for (const std::future<void>& helper : helpers) {
      while (helper.wait_for(Interrupter::kInterval) == std::future_status::timeout) is_interrupted();
    }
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
    while (!moved.wait_for(lock, Interrupter::kInterval, [&] { return failed || i < consumed + window; })) {
      lock.unlock();
      is_interrupted();
      lock.lock();
    }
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
