#pragma once

#include <string>
#include <variant>
#include <vector>

#include "api/settings.h"
#include "base/error.h"
#include "base/parallel.h"

namespace earmark::api {

// The result of `work`, or what was wrong with the sample's file.
template <typename Work>
auto attempt(const Sample& sample, Work work) -> std::variant<decltype(work()), Failure> {
  try {
    return work();
  } catch (const InputError& error) {
    return Failure{sample.id, error.what()};
  } catch (const FileError& error) {
    return Failure{sample.id, error.what()};
  }
}

// How many results each thread may be ahead by. Speech may be minutes long.
constexpr size_t kHeldWithSpeech = 16;
constexpr size_t kHeldWithoutSpeech = 256;

// Calls `hear(index)` in parallel, then `use(index, result)` or `fail(index, failure)` in order. One bad file stops
// nothing.
template <typename Hear, typename Use, typename Fail>
void hear_each(const std::vector<Sample>& samples, const Settings& settings, Hear hear, Use use, Fail fail,
               size_t results_per_thread = kHeldWithoutSpeech) {
  const int threads = settings.thread_count();
  Progress progress(settings.on_progress, "Listening", samples.size());
  parallel_in_order(
      samples.size(), results_per_thread * static_cast<size_t>(threads), threads,
      [&](size_t i) {
        auto outcome = attempt(samples[i], [&] { return hear(i); });
        progress.advance();
        return outcome;
      },
      [&](size_t i, auto outcome) {
        if (outcome.index() == 0) {
          use(i, std::get<0>(std::move(outcome)));
        } else {
          fail(i, std::get<1>(std::move(outcome)));
        }
      });
}

}  // namespace earmark::api
