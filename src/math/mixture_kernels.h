#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The inner loops of Gaussian mixtures and codebooks.
namespace earmark::kernels {

// Rows that these kernels walk are padded to a multiple of this, and so many models are scored side by side.
constexpr size_t kGroup = 16;

constexpr size_t padded(size_t count) { return (count + kGroup - 1) / kGroup * kGroup; }

struct Shortlist {
  size_t count;
  float best;
  float sum;  // of the weights
};

// Lists the values within `reach / sharpness` of the best, each with the weight exp(sharpness * (value - best)).
// `values` is padded, and both outputs have room for as many.
Shortlist shortlist(std::span<const float> values, float sharpness, float reach, uint32_t* indexes, float* weights);

// Adds `weights[i] * row` to row `indexes[i]` of `sums`. `row` is padded, and as wide as they are.
void scatter_add(std::span<const float> row, std::span<const uint32_t> indexes, const float* weights, float* sums);

// `kGroup` models side by side, each a list of affine functions of a frame: [function][dimension, then 1][model].
struct AffineGroup {
  const float* coefficients;
  size_t dimensions;
};

// Adds, for each model, the sum over frames of log sum over n of exp(f[indexes[n]](frame) + log_weights[n]).
// Each frame's row holds its values and then its `top` log weights.
void add_log_mixtures(AffineGroup models, const float* rows, const uint32_t* indexes, size_t frames, size_t top,
                      double* sums);

// Adds, for each model, the sum over frames of the root of |frame|^2 plus the least of its first `functions`.
void add_least_roots(AffineGroup models, size_t functions, const float* rows, size_t frames, double* sums);

}  // namespace earmark::kernels
