#include "math/factorizations.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/random.h"

namespace earmark {
namespace {

// Eigen keeps columns together, so it sees our rows as columns, and our lower triangle as its upper one.
Eigen::Map<const Eigen::MatrixXf> as_columns(const Matrix& matrix) {
  return {matrix.values().data(), static_cast<Eigen::Index>(matrix.columns()),
          static_cast<Eigen::Index>(matrix.rows())};
}

double dot_of_starts(std::span<const float> a, std::span<const float> b, size_t count) {
  return dot(a.first(count), b.first(count));
}

// Orthonormal rows with the same span. Directions that the rows hardly reach are dropped.
Matrix orthonormal(const Matrix& rows, int threads) {
  const Eigenvectors axes = eigenvectors(product(rows, Operand(rows).transposed(), threads));
  Matrix mixing;
  for (size_t i = 0; i < axes.values.size() && axes.values[i] > 1e-6F * axes.values[0]; ++i) {
    mixing.append(axes.rows.row(i));
    scale(mixing.row(i), 1 / std::sqrt(axes.values[i]));
  }
  return mixing.rows() == 0 ? Matrix(0, rows.columns()) : product(mixing, rows, threads);
}

}  // namespace

Matrix identity(size_t size) {
  Matrix square(size, size);
  add_to_diagonal(square, 1);
  return square;
}

void add_to_diagonal(Matrix& square, double amount) {
  for (size_t i = 0; i < square.rows(); ++i) square.row(i)[i] += static_cast<float>(amount);
}

double mean_of_diagonal(const Matrix& square) {
  double sum = 0;
  for (size_t i = 0; i < square.rows(); ++i) sum += square.row(i)[i];
  return sum / static_cast<double>(square.rows());
}

void pack(const Matrix& symmetric, std::span<float> packed) {
  for (size_t i = 0; i < symmetric.rows(); ++i)
    std::ranges::copy(symmetric.row(i).first(i + 1), &packed[packed_size(i)]);
}

Matrix unpack(std::span<const float> packed, size_t size) {
  Matrix symmetric(size, size);
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j <= i; ++j) symmetric.row(i)[j] = symmetric.row(j)[i] = packed[packed_size(i) + j];
  }
  return symmetric;
}

Cholesky::Cholesky(Matrix symmetric) : factor_(std::move(symmetric)) {
  const auto size = static_cast<Eigen::Index>(factor_.rows());
  Eigen::Map<Eigen::MatrixXf> columns(factor_.values().data(), size, size);
  // In Eigen's lower triangle, which is quicker than its upper one. Then our rows are those of L.
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>> factored(columns);
  if (factored.info() != Eigen::Success || !std::isfinite(log_determinant())) {
    throw Error("a covariance is not positive definite; the training data are too few or too alike");
  }
  columns.triangularView<Eigen::StrictlyUpper>() = columns.transpose();
}

void Cholesky::solve(std::span<float> vectors) const {
  const size_t size = factor_.rows();
  // The upper triangle mirrors the lower one, so both substitutions run along rows.
  for (; !vectors.empty(); vectors = vectors.subspan(size)) {
    for (size_t i = 0; i < size; ++i) {
      vectors[i] = static_cast<float>((vectors[i] - dot_of_starts(factor_.row(i), vectors, i)) / factor_.row(i)[i]);
    }
    for (size_t i = size; i-- > 0;) {
      const double known = dot(factor_.row(i).subspan(i + 1), vectors.subspan(i + 1, size - i - 1));
      vectors[i] = static_cast<float>((vectors[i] - known) / factor_.row(i)[i]);
    }
  }
}

Matrix Cholesky::lower() const {
  Matrix lower(factor_.rows(), factor_.rows());
  for (size_t i = 0; i < lower.rows(); ++i) std::ranges::copy(factor_.row(i).first(i + 1), lower.row(i).begin());
  return lower;
}

Matrix Cholesky::inverse_lower() const {
  // By blocks of rows: one product takes out all the rows above a block, and the rest is substitution within it.
  constexpr size_t kBlock = 16;
  const size_t size = factor_.rows();
  Matrix inverse(size, size);
  for (size_t first = 0; first < size; first += kBlock) {
    const size_t count = std::min(kBlock, size - first);
    multiply(Operand(factor_).row_range(first, count).column_range(0, first),
             Operand(inverse).row_range(0, first).column_range(0, first), inverse.row(first).data(), size);
    for (size_t i = first; i < first + count; ++i) {
      const std::span<float> row = inverse.row(i).first(i + 1);
      for (size_t k = first; k < i; ++k) add_scaled(row.first(k + 1), inverse.row(k), factor_.row(i)[k]);
      row[i] = -1;
      scale(row, -1 / factor_.row(i)[i]);
    }
  }
  return inverse;
}

Matrix Cholesky::inverse() const {
  const Matrix root = inverse_lower();
  Matrix inverse(root.rows(), root.rows());
  // A block of the root's rows is zero beyond its last row's number.
  constexpr size_t kBlock = 256;
  for (size_t first = 0; first < root.rows(); first += kBlock) {
    const size_t end = std::min(root.rows(), first + kBlock);
    const Operand block = Operand(root).row_range(first, end - first).column_range(0, end);
    multiply(block.transposed(), block, inverse.values().data(), inverse.columns(), 1);
  }
  return inverse;
}

double Cholesky::log_determinant() const {
  double sum = 0;
  for (size_t i = 0; i < factor_.rows(); ++i) sum += 2 * std::log(factor_.row(i)[i]);
  return sum;
}

Eigenvectors eigenvectors(const Matrix& symmetric) {
  if (symmetric.rows() == 0) return {};
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solved(as_columns(symmetric).cast<double>());
  Eigenvectors found;
  for (Eigen::Index i = solved.eigenvalues().size(); i-- > 0;) {
    found.values.push_back(static_cast<float>(solved.eigenvalues()[i]));
    const Eigen::VectorXf column = solved.eigenvectors().col(i).cast<float>();
    found.rows.append({column.data(), symmetric.rows()});
  }
  return found;
}

Eigenvectors joint_eigenvectors(const Matrix& diagonal, const Matrix& unit) {
  const Matrix whitening = Cholesky(unit).inverse_lower();
  Eigenvectors found = eigenvectors(row_products(product(whitening, diagonal), whitening));
  found.rows = product(found.rows, whitening);
  return found;
}

Eigenvectors leading_directions(const Matrix& data, size_t count, int threads) {
  constexpr int kRefinements = 1;
  count = std::min({count, data.rows(), data.columns()});
  Matrix mixing(std::min(data.rows(), count + count / 4 + 8), data.rows());
  Random random(1);
  for (float& value : mixing.values()) value = static_cast<float>(random.uniform(-1, 1));
  Matrix basis;
  for (int round = 0; round <= kRefinements; ++round) {
    basis = orthonormal(product(round == 0 ? mixing : orthonormal(mixing, threads), data, threads), threads);
    if (basis.rows() == 0) return {{}, basis};
    mixing = product(basis, Operand(data).transposed(), threads);
  }
  Eigenvectors found = eigenvectors(product(mixing, Operand(mixing).transposed(), threads));
  found.values.resize(std::min(count, found.values.size()));
  found.rows = product(Operand(found.rows).row_range(0, found.values.size()), basis, threads);
  return found;
}

}  // namespace earmark
