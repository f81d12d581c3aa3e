#pragma once

#include <cstddef>

namespace earmark::kernels {

float dot(const float* a, const float* b, size_t count);

// sums[c] += the sum of column c of a row-major matrix.
void sum_columns(const float* values, size_t rows, size_t columns, float* sums);

// In place. `count` is a multiple of 16.
void sigmoid(float* values, size_t count);

}  // namespace earmark::kernels
