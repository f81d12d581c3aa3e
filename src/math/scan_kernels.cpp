#include "math/scan_kernels.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "math/statistics.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/scan_kernels.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include "math/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace earmark::kernels::HWY_NAMESPACE {

constexpr hn::CappedTag<double, kGatherSlack> kDoubles;
constexpr size_t kDoubleLanes = hn::MaxLanes(kDoubles);

bool MarkBytes(const char* text, size_t size, char separator, uint8_t* separators, uint8_t* stops) {
  constexpr hn::CappedTag<int8_t, 64> kBytes;
  constexpr size_t kWidth = hn::MaxLanes(kBytes);
  const auto* bytes = reinterpret_cast<const int8_t*>(text);
  const auto first = static_cast<int8_t>(separator);
  const auto second = static_cast<int8_t>(separator == ' ' ? '\t' : separator);
  size_t i = 0;
  auto untidy = hn::FirstN(kBytes, 0);
  for (; kWidth >= 8 && i + kWidth <= size; i += kWidth) {
    const auto some = hn::LoadU(kBytes, bytes + i);
    const auto divides = hn::Or(some == hn::Set(kBytes, first), some == hn::Set(kBytes, second));
    const auto loose = hn::Or(some == hn::Set(kBytes, ' '), some < hn::Zero(kBytes));
    const auto quotes = hn::Or(some == hn::Set(kBytes, '"'), some == hn::Set(kBytes, '\''));
    const auto controls = hn::AndNot(hn::Or(loose, divides), some < hn::Set(kBytes, ' '));
    hn::StoreMaskBits(kBytes, divides, separators + i / 8);
    hn::StoreMaskBits(kBytes, hn::Or(quotes, controls), stops + i / 8);
    untidy = hn::Or(untidy, hn::AndNot(divides, loose));
  }
  bool any_untidy = !hn::AllFalse(kBytes, untidy);
  for (; i < size; ++i) {
    const auto bit = static_cast<uint8_t>(1 << (i % 8));
    if (bytes[i] == first || bytes[i] == second) {
      separators[i / 8] |= bit;
    } else if (bytes[i] == ' ' || bytes[i] < 0) {
      any_untidy = true;
    } else if (bytes[i] < ' ' || bytes[i] == '"' || bytes[i] == '\'') {
      stops[i / 8] |= bit;
    }
  }
  return any_untidy;
}

// For each byte, the places of its set bits. Highway 1.0's own Compress copies such a table on every call.
constexpr auto kSetBits = [] {
  std::array<std::array<int64_t, 8>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    for (int64_t bit = 0, count = 0; bit < 8; ++bit) {
      if (((byte >> bit) & 1) != 0) table[byte][count++] = bit;
    }
  }
  return table;
}();

Gathered GatherRange(const double* values, size_t count, double low, double high, double* out) {
  size_t below = 0;
  size_t within = 0;
  size_t i = 0;
  for (; i + kDoubleLanes <= count; i += kDoubleLanes) {
    const auto some = hn::LoadU(kDoubles, values + i);
    const auto under = some < hn::Set(kDoubles, low);
    const auto wanted = hn::AndNot(under, some < hn::Set(kDoubles, high));
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(kDoubles, wanted, bits.data());
    const auto to_front = hn::SetTableIndices(kDoubles, kSetBits[bits[0]].data());
    hn::StoreU(hn::TableLookupLanes(some, to_front), kDoubles, out + within);
    within += hn::CountTrue(kDoubles, wanted);
    below += hn::CountTrue(kDoubles, under);
  }
  for (; i < count; ++i) {
    if (values[i] < low) {
      ++below;
    } else if (values[i] < high) {
      out[within++] = values[i];
    }
  }
  return {below, within};
}

size_t CountChanges(const double* values, size_t count) {
  size_t changes = 0;
  size_t i = 1;
  for (; i + kDoubleLanes <= count; i += kDoubleLanes) {
    changes += hn::CountTrue(kDoubles, hn::LoadU(kDoubles, values + i) != hn::LoadU(kDoubles, values + i - 1));
  }
  for (; i < count; ++i) changes += values[i] != values[i - 1] ? 1 : 0;
  return changes;
}

// One logarithm serves a product of many terms. The product is kept less one, so that tiny terms are not lost.
double SumSoftplus(const double* values, size_t count, double factor) {
  constexpr size_t kTermsPerProduct = 512;
  double sum = 0;
  size_t i = 0;
  while (i + kDoubleLanes <= count) {
    auto linear = hn::Zero(kDoubles);
    auto product = hn::Zero(kDoubles);
    for (size_t term = 0; term < kTermsPerProduct && i + kDoubleLanes <= count; ++term, i += kDoubleLanes) {
      const auto x = hn::LoadU(kDoubles, values + i) * hn::Set(kDoubles, factor);
      const auto small = hn::Exp(kDoubles, hn::Max(hn::Neg(hn::Abs(x)), hn::Set(kDoubles, -300)));
      linear += hn::Max(x, hn::Zero(kDoubles));
      product = hn::MulAdd(product, small, product + small);
    }
    std::array<double, kDoubleLanes> products{};
    hn::StoreU(product, kDoubles, products.data());
    for (const double one : products) sum += std::log1p(one);
    sum += hn::GetLane(hn::SumOfLanes(kDoubles, linear));
  }
  for (; i < count; ++i) sum += softplus(factor * values[i]);
  return sum;
}

void AddScaled(const float* values, float factor, size_t count, float* sums) {
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    store(hn::MulAdd(load(values + i), hn::Set(kFloats, factor), load(sums + i)), sums + i);
  }
  for (; i < count; ++i) sums[i] += factor * values[i];
}

}  // namespace earmark::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earmark::kernels {

HWY_EXPORT(MarkBytes);
HWY_EXPORT(GatherRange);
HWY_EXPORT(CountChanges);
HWY_EXPORT(SumSoftplus);
HWY_EXPORT(AddScaled);

bool mark_bytes(std::string_view text, char separator, uint8_t* separators, uint8_t* stops) {
  return HWY_DYNAMIC_DISPATCH(MarkBytes)(text.data(), text.size(), separator, separators, stops);
}

Gathered gather_range(std::span<const double> values, double low, double high, double* out) {
  return HWY_DYNAMIC_DISPATCH(GatherRange)(values.data(), values.size(), low, high, out);
}

static const hwy::Sorter& sorter() {
  thread_local const hwy::Sorter own;
  return own;
}

void sort(std::span<double> values) { sorter()(values.data(), values.size(), hwy::SortAscending()); }

void sort(std::span<uint64_t> values) { sorter()(values.data(), values.size(), hwy::SortAscending()); }

size_t count_changes(std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(CountChanges)(values.data(), values.size());
}

double sum_softplus(std::span<const double> values, double factor) {
  return HWY_DYNAMIC_DISPATCH(SumSoftplus)(values.data(), values.size(), factor);
}

void add_scaled(const float* values, float factor, size_t count, float* sums) {
  HWY_DYNAMIC_DISPATCH(AddScaled)(values, factor, count, sums);
}

}  // namespace earmark::kernels
#endif
