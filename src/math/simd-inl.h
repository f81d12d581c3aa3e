// What the kernels share. Highway includes this once per instruction set, hence the guard that toggles.
#if defined(EARMARK_MATH_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EARMARK_MATH_SIMD_INL_H
#undef EARMARK_MATH_SIMD_INL_H
#else
#define EARMARK_MATH_SIMD_INL_H
#endif

#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

#include "math/cpu.h"

HWY_BEFORE_NAMESPACE();
namespace earmark::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;

constexpr FloatTag kFloats;
constexpr IntTag kInts;
constexpr size_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }

HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, kFloats, to); }

HWY_INLINE float sum_of_lanes(Floats values) { return hn::GetLane(hn::SumOfLanes(kFloats, values)); }

// For 0 <= x < 2^22, adding 2^23 leaves the nearest integer in the low bits, with no check for overflow.
HWY_INLINE Ints round_small(Floats x) { return hn::BitCast(kInts, x + hn::Set(kFloats, 0x1p23F)); }

// Never infinite, and never a slow denormal.
HWY_INLINE Floats bounded_exp(Floats x) {
  const Floats limit = hn::Set(kFloats, 80);
  return hn::Exp(kFloats, hn::Min(hn::Max(x, hn::Neg(limit)), limit));
}

HWY_INLINE Floats sigmoid(Floats x) {
  const Floats one = hn::Set(kFloats, 1);
  const Floats limit = hn::Set(kFloats, 40);
  return one / (one + hn::Exp(kFloats, hn::Min(hn::Max(hn::Neg(x), hn::Neg(limit)), limit)));
}

HWY_INLINE Floats tanh(Floats x) { return hn::MulSub(sigmoid(x + x), hn::Set(kFloats, 2), hn::Set(kFloats, 1)); }

}  // namespace earmark::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
