#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace earmark::kernels {

float dot(const float* a, const float* b, size_t count);

// products[i * right.size() + j] += left[i] . right[j], each summed in one fixed order.
void dot_products(std::span<const float* const> left, std::span<const float* const> right, size_t length,
                  float* products);

// products[r] = row r of `codes` . values. The rows are as long as `values`, which is a multiple of 16.
void dot_codes(std::span<const int8_t> codes, std::span<const float> values, float* products);

// sums = the sum over n of weights[n] times row indexes[n] of `table`, whose rows are 16 long.
void gather_group(const float* table, std::span<const uint32_t> indexes, const float* weights, float* sums);

// values = exp(values * factor).
void exponentiate(std::span<float> values, float factor);

// sums[c] += the sum of column c of a row-major matrix.
void sum_columns(const float* values, size_t rows, size_t columns, float* sums);

// In place. `count` is a multiple of 16.
void sigmoid(float* values, size_t count);

}  // namespace earmark::kernels
