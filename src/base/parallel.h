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

// Produces in parallel and consumes on the caller's thread in index order, holding at most `batch` results at once.
template <typename Produce, typename Consume>
void parallel_in_order(size_t count, size_t batch, int threads, Produce produce, Consume consume) {
  for (size_t first = 0; first < count; first += batch) {
    std::vector<std::optional<decltype(produce(first))>> results(std::min(batch, count - first));
    parallel_for(results.size(), threads, [&](size_t i) { results[i].emplace(produce(first + i)); });
    for (size_t i = 0; i < results.size(); ++i) consume(first + i, std::move(*results[i]));
  }
}

}  // namespace earmark
