#include "math/mixture_kernels.h"

#include <algorithm>

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/mixture_kernels.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include "math/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace earmark::kernels::HWY_NAMESPACE {
namespace {

constexpr float kHuge = std::numeric_limits<float>::max();

// Several at once, so that no sum waits on the one before.
template <size_t kCount>
HWY_INLINE void evaluate(const float* const (&functions)[kCount], const float* frame, size_t dimensions,
                         Floats (&values)[kCount]) {
  for (size_t n = 0; n < kCount; ++n) values[n] = load(functions[n] + dimensions * kGroup);
  for (size_t d = 0; d < dimensions; ++d) {
    const Floats x = hn::Set(kFloats, frame[d]);
    for (size_t n = 0; n < kCount; ++n) values[n] = hn::MulAdd(load(functions[n] + d * kGroup), x, values[n]);
  }
}

// Short runs in floats are quick, and adding the runs in doubles keeps long sums exact enough.
template <typename OfFrame>
HWY_INLINE void sum_over_frames(size_t frames, double* sums, OfFrame of_frame) {
  constexpr size_t kRun = 64;
  for (size_t lane = 0; lane < kGroup; lane += kLanes) {
    for (size_t first = 0; first < frames; first += kRun) {
      Floats sum = hn::Zero(kFloats);
      for (size_t t = first; t < std::min(frames, first + kRun); ++t) sum += of_frame(t, lane);
      float run[kLanes];
      store(sum, run);
      for (size_t i = 0; i < kLanes; ++i) sums[lane + i] += run[i];
    }
  }
}

}  // namespace

Shortlist ListBest(std::span<const float> values, float sharpness, float reach, uint32_t* indexes, float* weights) {
  Floats highest = hn::Set(kFloats, -kHuge);
  for (size_t i = 0; i < values.size(); i += kLanes) highest = hn::Max(highest, load(&values[i]));
  highest = hn::MaxOfLanes(kFloats, highest);
  const Floats least = highest - hn::Set(kFloats, reach / sharpness);
  size_t count = 0;
  const hn::RebindToUnsigned<FloatTag> tag;
  auto positions = hn::Iota(tag, 0);
  for (size_t i = 0; i < values.size(); i += kLanes, positions += hn::Set(tag, kLanes)) {
    const Floats some = load(&values[i]);
    const auto kept = some >= least;
    store(hn::Compress(some, kept), weights + count);
    hn::StoreU(hn::Compress(positions, hn::RebindMask(tag, kept)), tag, indexes + count);
    count += hn::CountTrue(kFloats, kept);
  }
  Floats sum = hn::Zero(kFloats);
  for (size_t i = 0; i < count; i += kLanes) {
    const Floats gap = hn::IfThenElseZero(hn::FirstN(kFloats, count - i), load(weights + i) - highest);
    const Floats weight = hn::Exp(kFloats, gap * hn::Set(kFloats, sharpness));
    store(weight, weights + i);
    sum += hn::IfThenElseZero(hn::FirstN(kFloats, count - i), weight);
  }
  return {count, hn::GetLane(highest), sum_of_lanes(sum)};
}

void ScatterAdd(std::span<const float> row, std::span<const uint32_t> indexes, const float* weights, float* sums) {
  for (size_t n = 0; n < indexes.size(); ++n) {
    float* sum = sums + indexes[n] * row.size();
    const Floats weight = hn::Set(kFloats, weights[n]);
    for (size_t i = 0; i < row.size(); i += kLanes) store(hn::MulAdd(load(&row[i]), weight, load(sum + i)), sum + i);
  }
}

void AddLogMixtures(AffineGroup models, const float* rows, const uint32_t* indexes, size_t frames, size_t top,
                    double* sums) {
  constexpr size_t kAtOnce = 5;
  const size_t size = (models.dimensions + 1) * kGroup;
  sum_over_frames(frames, sums, [&](size_t t, size_t lane) HWY_ATTR {
    const float* frame = rows + t * (models.dimensions + top);
    Floats sum = hn::Zero(kFloats);
    for (size_t first = 0; first < top; first += kAtOnce) {
      const float* functions[kAtOnce];
      for (size_t n = 0; n < kAtOnce; ++n) {
        functions[n] = models.coefficients + indexes[t * top + std::min(first + n, top - 1)] * size + lane;
      }
      Floats values[kAtOnce];
      evaluate(functions, frame, models.dimensions, values);
      for (size_t n = 0; n < kAtOnce; ++n) {
        if (first + n < top) sum += bounded_exp(values[n] + hn::Set(kFloats, frame[models.dimensions + first + n]));
      }
    }
    return hn::Log(kFloats, sum);
  });
}

void AddLeastRoots(AffineGroup models, size_t functions, const float* rows, size_t frames, double* sums) {
  constexpr size_t kAtOnce = 8;
  const size_t size = (models.dimensions + 1) * kGroup;
  sum_over_frames(frames, sums, [&](size_t t, size_t lane) HWY_ATTR {
    const float* frame = rows + t * models.dimensions;
    float square = 0;
    for (size_t d = 0; d < models.dimensions; ++d) square += frame[d] * frame[d];
    Floats least = hn::Set(kFloats, kHuge);
    for (size_t first = 0; first < functions; first += kAtOnce) {
      const float* chosen[kAtOnce];
      for (size_t n = 0; n < kAtOnce; ++n)
        chosen[n] = models.coefficients + std::min(first + n, functions - 1) * size + lane;
      Floats values[kAtOnce];
      evaluate(chosen, frame, models.dimensions, values);
      for (const Floats& value : values) least = hn::Min(least, value);
    }
    return hn::Sqrt(hn::ZeroIfNegative(least + hn::Set(kFloats, square)));
  });
}

}  // namespace earmark::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earmark::kernels {

HWY_EXPORT(ListBest);
HWY_EXPORT(ScatterAdd);
HWY_EXPORT(AddLogMixtures);
HWY_EXPORT(AddLeastRoots);

Shortlist shortlist(std::span<const float> values, float sharpness, float reach, uint32_t* indexes, float* weights) {
  return HWY_DYNAMIC_DISPATCH(ListBest)(values, sharpness, reach, indexes, weights);
}

void scatter_add(std::span<const float> row, std::span<const uint32_t> indexes, const float* weights, float* sums) {
  HWY_DYNAMIC_DISPATCH(ScatterAdd)(row, indexes, weights, sums);
}

void add_log_mixtures(AffineGroup models, const float* rows, const uint32_t* indexes, size_t frames, size_t top,
                      double* sums) {
  HWY_DYNAMIC_DISPATCH(AddLogMixtures)(models, rows, indexes, frames, top, sums);
}

void add_least_roots(AffineGroup models, size_t functions, const float* rows, size_t frames, double* sums) {
  HWY_DYNAMIC_DISPATCH(AddLeastRoots)(models, functions, rows, frames, sums);
}

}  // namespace earmark::kernels
#endif
