#include "models/sparse_svm.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "math/buffer.h"
#include "math/vector_kernels.h"

namespace earmark {
namespace {

using PerMachine = std::array<float, kMostSvms>;

class Solver {
 public:
  Solver(std::span<const SvmExample> examples, size_t machines, size_t dimensions)
      : examples_(examples), machines_(machines), dimensions_(dimensions), amounts_(examples.size()) {
    std::fill_n(weights_.reserve(dimensions * kMostSvms), dimensions * kMostSvms, 0.0F);
  }

  // Returns the most that any of them broke the optimum's conditions.
  float pass(std::vector<uint32_t>& order) {
    random_.shuffle(order);
    float worst = 0;
    for (size_t n = 0; n < order.size(); ++n) {
      if (n + 2 < order.size()) __builtin_prefetch(examples_[order[n + 2]].vector);
      if (n + 1 < order.size()) expect(*examples_[order[n + 1]].vector);
      worst = std::max(worst, step(examples_[order[n]], amounts_[order[n]]));
    }
    return worst;
  }

  bool supports(uint32_t example) const { return amounts_[example] != PerMachine(); }

  Matrix hyperplanes() const {
    Matrix rows(machines_, dimensions_ + 1);
    for (size_t m = 0; m < machines_; ++m) {
      for (size_t d = 0; d < dimensions_; ++d) rows.row(m)[d] = weights_.data()[d * kMostSvms + m];
      rows.row(m).back() = biases_[m];
    }
    return rows;
  }

 private:
  static void expect(const SparseVector& vector) {
    for (size_t n = 0; n < vector.size(); n += 16) {
      __builtin_prefetch(&vector.indexes[n]);
      __builtin_prefetch(&vector.values[n]);
    }
  }

  float step(const SvmExample& example, PerMachine& amounts) {
    const SparseVector& vector = *example.vector;
    PerMachine scores;
    kernels::gather_group(weights_.data(), vector.indexes, vector.values.data(), scores.data());
    const float square = kernels::dot(vector.values.data(), vector.values.data(), vector.size()) + 1;
    PerMachine changes{};
    float worst = 0;
    for (size_t m = 0; m < machines_; ++m) {
      const float sign = m == example.owner ? 1 : -1;
      const float cost = m == example.owner ? example.cost_for_owner : example.cost_for_others;
      if (cost == 0) continue;
      const float slope = sign * (scores[m] + biases_[m]) - 1 + amounts[m] / (2 * cost);
      const float change = std::max(-amounts[m], -slope / (square + 1 / (2 * cost)));
      worst = std::max(worst, change == 0 ? 0 : std::abs(slope));
      amounts[m] += change;
      biases_[m] += changes[m] = sign * change;
    }
    if (worst > 0) kernels::scatter_add(changes, vector.indexes, vector.values.data(), weights_.data());
    return worst;
  }

  std::span<const SvmExample> examples_;
  size_t machines_;
  size_t dimensions_;
  std::vector<PerMachine> amounts_;
  Buffer<float> weights_;  // a row for each dimension
  PerMachine biases_{};
  Random random_{1};
};

}  // namespace

Matrix fit_sparse_svms(std::span<const SvmExample> examples, size_t machines, size_t dimensions, float tolerance) {
  constexpr int kMostRounds = 100;
  constexpr int kPassesOverSupport = 3;
  Solver solver(examples, machines, dimensions);
  std::vector<uint32_t> all(examples.size());
  std::iota(all.begin(), all.end(), 0);
  for (int round = 0; round < kMostRounds && solver.pass(all) > tolerance; ++round) {
    std::vector<uint32_t> support = all;
    for (int again = 0; again < kPassesOverSupport; ++again) {
      std::erase_if(support, [&](uint32_t i) { return !solver.supports(i); });
      if (solver.pass(support) <= tolerance) break;
    }
  }
  return solver.hyperplanes();
}

}  // namespace earmark
