#pragma once

#include <span>
#include <vector>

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

// bias + the sum of weights[i] K(vectors[i], x), where K is the dot product or, above degree 1,
// (1 + v . x / dimensions) ^ degree.
struct KernelMachine {
  int degree = 1;
  Matrix vectors{};
  std::vector<float> weights{};
  float bias = 0;

  double operator()(std::span<const float> x) const;
};

// An SVM by LIBSVM, positive for the first kind. Both kinds are among the examples.
KernelMachine train_svm(const Matrix& examples, const std::vector<bool>& of_first_kind, int degree, double cost);

}  // namespace earmark
