#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "api/json.h"
#include "arguments.h"
#include "tables.h"

namespace earmark::python {

// One operation: its arguments, and then its run without the GIL.
class Call : public Arguments {
 public:
  using Arguments::Arguments;

  // Gives what `operation(settings)` returns, as a tuple of JSON, notices and arrays.
  template <typename Operation>
  nb::tuple operator()(Operation operation) {
    std::string json;
    std::vector<Matrix> arrays;
    run([&](const api::Settings& settings) {
      auto result = operation(settings);
      json = api::to_json(result);
      if constexpr (requires { result.vectors; }) arrays.push_back(std::move(result.vectors));
      if constexpr (requires { result.arrays; }) arrays = std::move(result.arrays);
    });
    nb::list converted;
    for (Matrix& array : arrays) converted.append(array_from(std::move(array)));
    return nb::make_tuple(held().without_folders(std::move(json)), notices_, converted);
  }

  // Throws what the work, a signal's handler or a callback raises.
  void run(const std::function<void(const api::Settings&)>& work);

 private:
  struct Step {
    std::string task;
    size_t done;
    size_t total;
  };

  bool wants_stop();
  void report_progress();

  nb::object on_progress_;
  std::optional<nb::python_error> raised_;
  std::mutex mutex_;
  std::optional<Step> unreported_;
  nb::list notices_;
};

// For an operation that takes these values, and then the settings.
template <typename Operation, typename... Values>
nb::tuple with(Call& call, Operation operation, const Values&... values) {
  return call([&](const api::Settings& settings) { return operation(values..., settings); });
}

using Operations = std::map<std::string, std::function<nb::tuple(Call&)>, std::less<>>;

void add_store_operations(Operations& operations);
void add_corpus_operations(Operations& operations);

// As one of `earmark.errors`, if it is Earmark's. Else it is thrown again.
void set_python_error(const std::exception_ptr& error, const api::HeldFiles& held);

}  // namespace earmark::python
