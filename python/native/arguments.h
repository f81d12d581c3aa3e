#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <vector>

#include "api/held_files.h"
#include "api/settings.h"
#include "audit/audit.h"
#include "data/score_files.h"

namespace earmark::python {

namespace nb = nanobind;

using Samples = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

// Of one or two dimensions, the shorter of which is the channels.
SoundArray sound_array_of(const Samples& samples, int rate);

// A call's keywords. What is absent or None keeps the API's own default. Use it only while holding the GIL.
class Arguments {
 public:
  explicit Arguments(nb::dict given) : given_(std::move(given)) {}

  // Takes pairs of a keyword and where its value goes.
  template <typename T, typename... Rest>
  void read(const char* name, T& value, Rest&&... rest) {
    if (const nb::handle given = find(name)) convert(name, given, value);
    if constexpr (sizeof...(rest) > 0) read(std::forward<Rest>(rest)...);
  }

  template <typename T>
  T get(const char* name) {
    T value{};
    read(name, value);
    return value;
  }

  api::Settings settings();
  api::Sources sources() { return {get<std::vector<Path>>("files"), get<Path>("manifest")}; }
  ScoreFiles score_files();

  // The tables and arrays that stand in for files.
  api::HeldFiles& held() { return held_; }

 private:
  nb::handle find(const char* name) const;
  [[noreturn]] static void refuse(const char* name, nb::handle given);

  template <typename T>
  void convert(const char* name, nb::handle given, T& value) {
    if (!nb::try_cast(given, value)) refuse(name, given);
  }

  void convert(const char* name, nb::handle given, Path& value);
  void convert(const char* name, nb::handle given, std::vector<Path>& values);
  void convert(const char* name, nb::handle given, Direction& value);

  nb::dict given_;
  api::HeldFiles held_;
  std::vector<Samples> sounds_;
};

// What is loaded stays so between calls. After a fork, the parent's is dropped without being closed.
std::shared_ptr<api::Cache>& process_cache();

}  // namespace earmark::python
