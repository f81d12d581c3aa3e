#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/files.h"

namespace earmark {

// The lines of a UTF-8 file or pipe, whatever ends them, in flat memory.
class LineReader {
 public:
  static constexpr size_t kLongestLine = size_t{16} << 20;

  explicit LineReader(const Path& path) : file_(path) {}

  // `line` lasts until the next call.
  bool next(std::string_view& line);

  // Of the line last returned, from 1.
  size_t number() const { return number_; }
  const std::string& name() const { return file_.name(); }

  // Until `rewind`, the lines that are read are also kept, so that even a pipe can be read from its start again.
  void rewind();

 private:
  bool refill();

  InputFile file_;
  std::string buffer_;
  size_t position_ = 0;
  size_t number_ = 0;
  bool keeping_ = true;
};

}  // namespace earmark
