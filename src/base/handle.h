#pragma once

#include <memory>
#include <type_traits>

namespace earmark {

template <auto Release>
struct Releaser {
  template <typename T>
  void operator()(T* object) const {
    // FFmpeg's functions take the pointer's address.
    if constexpr (std::is_invocable_v<decltype(Release), T*>) {
      Release(object);
    } else {
      Release(&object);
    }
  }
};

// Owns an object of a C library.
template <typename T, auto Release>
using Handle = std::unique_ptr<T, Releaser<Release>>;

}  // namespace earmark
