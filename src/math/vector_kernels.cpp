#include "math/vector_kernels.h"

#include <algorithm>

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

namespace {

constexpr size_t kTileRight = 4;

template <size_t kLeft>
HWY_INLINE void dot_tile(const float* const* left, const float* const* right, size_t rights, size_t first, size_t end,
                         float* products, size_t stride) {
  Floats sums[kLeft][kTileRight];
  const float* others[kTileRight];
  for (size_t j = 0; j < kTileRight; ++j) {
    others[j] = right[std::min(j, rights - 1)];
    for (size_t i = 0; i < kLeft; ++i) sums[i][j] = hn::Zero(kFloats);
  }
  size_t at = first;
  for (; at + kLanes <= end; at += kLanes) {
    Floats own[kLeft];
    for (size_t i = 0; i < kLeft; ++i) own[i] = load(left[i] + at);
    for (size_t j = 0; j < kTileRight; ++j) {
      const Floats other = load(others[j] + at);
      for (size_t i = 0; i < kLeft; ++i) sums[i][j] = hn::MulAdd(own[i], other, sums[i][j]);
    }
  }
  float totals[kLeft][kTileRight];
  for (size_t i = 0; i < kLeft; ++i) {
    for (size_t j = 0; j < kTileRight; ++j) totals[i][j] = sum_of_lanes(sums[i][j]);
  }
  for (size_t i = 0; i < kLeft; ++i) {
    for (size_t j = 0; j < std::min(kTileRight, rights); ++j) {
      for (size_t rest = at; rest < end; ++rest) totals[i][j] += left[i][rest] * others[j][rest];
      products[i * stride + j] += totals[i][j];
    }
  }
}

}  // namespace

void DotProducts(std::span<const float* const> left, std::span<const float* const> right, size_t length,
                 float* products) {
  // One run of each of a block's rows stays in the second cache, and of a tile's in the first.
  constexpr size_t kRun = 1024;
  constexpr size_t kBlock = 96;
  for (size_t block = 0; block < left.size(); block += kBlock) {
    const size_t block_end = std::min(left.size(), block + kBlock);
    for (size_t first = 0; first < length; first += kRun) {
      const size_t end = std::min(length, first + kRun);
      for (size_t j = 0; j < right.size(); j += kTileRight) {
        for (size_t i = block; i < block_end;) {
          const bool whole = i + 3 <= block_end;
          (whole ? dot_tile<3> : dot_tile<1>)(&left[i], &right[j], right.size() - j, first, end,
                                              products + i * right.size() + j, right.size());
          i += whole ? 3 : 1;
        }
      }
    }
  }
}

void GatherGroup(const float* table, std::span<const uint32_t> indexes, const float* weights, float* sums) {
  constexpr size_t kWidth = 16;
  // Several rows at a time, so that no sum waits on the one before.
  constexpr size_t kAtOnce = 4;
  for (size_t lane = 0; lane < kWidth; lane += kLanes) {
    Floats totals[kAtOnce];
    for (Floats& total : totals) total = hn::Zero(kFloats);
    const auto add = [&](size_t n, Floats& total) HWY_ATTR {
      total = hn::MulAdd(load(table + indexes[n] * kWidth + lane), hn::Set(kFloats, weights[n]), total);
    };
    size_t n = 0;
    for (; n + kAtOnce <= indexes.size(); n += kAtOnce) {
      for (size_t k = 0; k < kAtOnce; ++k) add(n + k, totals[k]);
    }
    for (; n < indexes.size(); ++n) add(n, totals[0]);
    store((totals[0] + totals[1]) + (totals[2] + totals[3]), sums + lane);
  }
}

void Exponentiate(std::span<float> values, float factor) {
  for (size_t i = 0; i < values.size(); i += kLanes) {
    float lanes[kLanes] = {};
    const size_t count = std::min(kLanes, values.size() - i);
    std::copy_n(&values[i], count, lanes);
    store(bounded_exp(load(lanes) * hn::Set(kFloats, factor)), lanes);
    std::copy_n(lanes, count, &values[i]);
  }
}

void SumColumns(const float* values, size_t rows, size_t columns, float* sums) {
  for (size_t row = 0; row < rows; ++row, values += columns) {
    size_t i = 0;
    for (; i + kLanes <= columns; i += kLanes) store(load(sums + i) + load(values + i), sums + i);
    for (; i < columns; ++i) sums[i] += values[i];
  }
}

void DotCodes(std::span<const int8_t> codes, std::span<const float> values, float* products) {
  const hn::Rebind<int8_t, IntTag> bytes;
  for (const int8_t* row = codes.data(); row != codes.data() + codes.size(); row += values.size()) {
    Floats sums = hn::Zero(kFloats);
    for (size_t i = 0; i < values.size(); i += kLanes)
      sums =
          hn::MulAdd(hn::ConvertTo(kFloats, hn::PromoteTo(kInts, hn::LoadU(bytes, row + i))), load(&values[i]), sums);
    *products++ = sum_of_lanes(sums);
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
HWY_EXPORT(DotProducts);
HWY_EXPORT(DotCodes);
HWY_EXPORT(GatherGroup);
HWY_EXPORT(Exponentiate);
HWY_EXPORT(SumColumns);
HWY_EXPORT(Sigmoid);

float dot(const float* a, const float* b, size_t count) { return HWY_DYNAMIC_DISPATCH(Dot)(a, b, count); }

void dot_products(std::span<const float* const> left, std::span<const float* const> right, size_t length,
                  float* products) {
  HWY_DYNAMIC_DISPATCH(DotProducts)(left, right, length, products);
}

void dot_codes(std::span<const int8_t> codes, std::span<const float> values, float* products) {
  HWY_DYNAMIC_DISPATCH(DotCodes)(codes, values, products);
}

void gather_group(const float* table, std::span<const uint32_t> indexes, const float* weights, float* sums) {
  HWY_DYNAMIC_DISPATCH(GatherGroup)(table, indexes, weights, sums);
}

void exponentiate(std::span<float> values, float factor) { HWY_DYNAMIC_DISPATCH(Exponentiate)(values, factor); }

void sum_columns(const float* values, size_t rows, size_t columns, float* sums) {
  HWY_DYNAMIC_DISPATCH(SumColumns)(values, rows, columns, sums);
}

void sigmoid(float* values, size_t count) { HWY_DYNAMIC_DISPATCH(Sigmoid)(values, count); }

}  // namespace earmark::kernels
#endif
