#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "base/files.h"

namespace earmark {

// Writes float vectors one by one: as a Kaldi archive if the path ends in .ark, and otherwise as a NumPy matrix.
class VectorWriter {
 public:
  VectorWriter(const Path& path, size_t rows, size_t dimensions);

  // An empty `vector` is a row of zeros in a matrix, and is left out of an archive.
  void write(std::string_view id, std::span<const float> vector);
  void commit() { file_.commit(); }

 private:
  bool archive_;
  size_t dimensions_;
  OutputFile file_;
};

}  // namespace earmark
