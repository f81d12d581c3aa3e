#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "base/files.h"

struct gzFile_s;

namespace earmark {

// A file or pipe that may be gzipped.
class UnzippedFile {
 public:
  explicit UnzippedFile(const Path& path);

  // Fills `buffer` unless the input ends first, and returns how much it read.
  size_t read(char* buffer, size_t size);

  // From 0 to 1; always 0 for a pipe.
  double share_read() const;

  const std::string& name() const { return file_.name(); }

 private:
  InputFile file_;
  size_t size_ = 0;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
};

}  // namespace earmark
