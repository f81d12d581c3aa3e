#include "math/vector_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/vector_kernels.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include "math/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace earmark::kernels::HWY_NAMESPACE {

float Dot(const float* a, const float* b, size_t count) {
  Floats sums = hn::Zero(kFloats);
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) sums = hn::MulAdd(load(a + i), load(b + i), sums);
  float sum = sum_of_lanes(sums);
  for (; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

void SumColumns(const float* values, size_t rows, size_t columns, float* sums) {
  for (size_t row = 0; row < rows; ++row, values += columns) {
    size_t i = 0;
    for (; i + kLanes <= columns; i += kLanes) store(load(sums + i) + load(values + i), sums + i);
    for (; i < columns; ++i) sums[i] += values[i];
  }
}

void Sigmoid(float* values, size_t count) {
  for (size_t i = 0; i < count; i += kLanes) store(sigmoid(load(values + i)), values + i);
}

}  // namespace earmark::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earmark::kernels {

HWY_EXPORT(Dot);
HWY_EXPORT(SumColumns);
HWY_EXPORT(Sigmoid);

float dot(const float* a, const float* b, size_t count) { return HWY_DYNAMIC_DISPATCH(Dot)(a, b, count); }

void sum_columns(const float* values, size_t rows, size_t columns, float* sums) {
  HWY_DYNAMIC_DISPATCH(SumColumns)(values, rows, columns, sums);
}

void sigmoid(float* values, size_t count) { HWY_DYNAMIC_DISPATCH(Sigmoid)(values, count); }

}  // namespace earmark::kernels
#endif
