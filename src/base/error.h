#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace earmark {

// Every message names the file or option at fault, the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// A recording, table or option that the caller has to mend.
class InputError : public Error {
 public:
  using Error::Error;
};

// Weights or a model file that are missing, damaged or do not fit.
class ModelError : public Error {
 public:
  using Error::Error;
};

class StoreError : public Error {
 public:
  using Error::Error;
};

// The operating system refused to read or write.
class FileError : public Error {
 public:
  using Error::Error;
};

}  // namespace earmark
