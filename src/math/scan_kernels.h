#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

// Passes over millions of bytes or scores.
namespace earmark::kernels {

// Sets one bit per byte of `text`, lowest first: in `separators` for the separator (a space stands for a tab too), and
// in `stops` for a quote, an apostrophe or any other control character. Both start as zeros. Returns whether any other
// byte is a space or beyond ASCII.
bool mark_bytes(std::string_view text, char separator, uint8_t* separators, uint8_t* stops);

constexpr size_t kGatherSlack = 8;

struct Gathered {
  size_t below = 0;
  size_t within = 0;
};

// Copies the values from `low` up to but not `high`. `out` has room for all the values and kGatherSlack more.
Gathered gather_range(std::span<const double> values, double low, double high, double* out);

void sort(std::span<double> values);
void sort(std::span<uint64_t> values);

// How many values differ from the one before them.
size_t count_changes(std::span<const double> values);

// The sum of log(1 + exp(factor * value)).
double sum_softplus(std::span<const double> values, double factor);

// sums += factor * values.
void add_scaled(const float* values, float factor, size_t count, float* sums);

}  // namespace earmark::kernels
