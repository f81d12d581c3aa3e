#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/matrix.h"

// Of symmetric matrices. The only door to Eigen's, which are slow to compile.
namespace earmark {

Matrix identity(size_t size);
void add_to_diagonal(Matrix& square, double amount);
double mean_of_diagonal(const Matrix& square);

// One triangle, row by row: element (i, j <= i) is at i (i + 1) / 2 + j.
constexpr size_t packed_size(size_t size) { return size * (size + 1) / 2; }
void pack(const Matrix& symmetric, std::span<float> packed);
Matrix unpack(std::span<const float> packed, size_t size);

// A = L L' for a positive definite A. Throws Error for any other.
class Cholesky {
 public:
  explicit Cholesky(Matrix symmetric);

  // Replaces each run of `size` values by A^-1 times it.
  void solve(std::span<float> vectors) const;

  Matrix lower() const;
  Matrix inverse_lower() const;  // it whitens what has A for its covariance
  Matrix inverse() const;
  double log_determinant() const;

 private:
  Matrix factor_;
};

struct Eigenvectors {
  std::vector<float> values;  // the largest first
  Matrix rows;
};

Eigenvectors eigenvectors(const Matrix& symmetric);

// Rows V with V `unit` V' = I, and V `diagonal` V' the diagonal of the values.
Eigenvectors joint_eigenvectors(const Matrix& diagonal, const Matrix& unit);

// Up to `count` leading eigenvectors of data' data, by subspace iteration. That product is never formed.
Eigenvectors leading_directions(const Matrix& data, size_t count, int threads);

}  // namespace earmark
