#pragma once

#include "math/matrix.h"

namespace earmark {

// Linear SVMs that each part one speaker from the same background, by LIBSVM on the background's kernel.
class SvmBackground {
 public:
  // Of unit length, like the speakers' vectors.
  explicit SvmBackground(Matrix vectors, int threads = 1);

  // For each speaker's row, the weights and then the bias.
  Matrix hyperplanes(const Matrix& speakers) const;

 private:
  Matrix vectors_;
  Matrix kernel_;
};

}  // namespace earmark
