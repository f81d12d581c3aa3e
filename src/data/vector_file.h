#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "base/files.h"
#include "math/matrix.h"

namespace earmark {

bool is_archive(const Path& path);

// A Kaldi key ends at the first space, so spaces are escaped as in an address.
std::string archive_key(std::string_view id);

// One matrix of a binary Kaldi archive.
std::string archive_entry(std::string_view id, const Matrix& matrix);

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
