#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace earmark {

// The cores that this process may run on.
int available_cores();

// Calls `work(0)` to `work(count - 1)` on up to `threads` threads, the caller's among them.
// The first exception stops the rest and is thrown again here.
void parallel_for(size_t count, int threads, const std::function<void(size_t)>& work);

// Calls `work(first, end)` for each run of `size` indexes. The runs do not depend on the threads.
void parallel_runs(size_t count, size_t size, int threads, const std::function<void(size_t, size_t)>& work);

// Calls `produce` in parallel, and `consume` in index order on one thread at a time. No index is started until the one
// `window` before it is consumed.
void parallel_pipeline(size_t count, size_t window, int threads, const std::function<void(size_t)>& produce,
                       const std::function<void(size_t)>& consume);

// The same, where `consume(index, result)` is handed what `produce(index)` returned.
template <typename Produce, typename Consume>
void parallel_in_order(size_t count, size_t window, int threads, Produce produce, Consume consume) {
  std::vector<std::optional<decltype(produce(count))>> results(std::min(window, count));
  parallel_pipeline(
      count, window, threads, [&](size_t i) { results[i % window].emplace(produce(i)); },
      [&](size_t i) {
        consume(i, std::move(*results[i % window]));
        results[i % window].reset();
      });
}

}  // namespace earmark
