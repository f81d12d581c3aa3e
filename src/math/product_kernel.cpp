#include "math/product_kernel.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/product_kernel.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include "math/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace earmark::kernels::HWY_NAMESPACE {
namespace {

// Rows whose sums fit in the registers, at two vectors each.
constexpr size_t kTileRows = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 6 : 8;

template <Precision kPrecision>
HWY_INLINE void store_codes(Floats codes, void* values, size_t index) {
  if constexpr (kPrecision == Precision::fp32) {
    hn::StoreU(codes, kFloats, static_cast<float*>(values) + index);
  } else if constexpr (kPrecision == Precision::int16) {
    const hn::Rebind<int16_t, FloatTag> narrow;
    const Floats limit = hn::Set(kFloats, largest_code(kPrecision));
    hn::StoreU(hn::DemoteTo(narrow, hn::NearestInt(hn::Min(codes, limit))), narrow,
               static_cast<int16_t*>(values) + index);
  } else {
    // Only rectified values are stored in int8, so one bound is enough.
    const hn::Rebind<uint8_t, FloatTag> narrow;
    const Ints rounded = round_small(hn::Min(codes, hn::Set(kFloats, largest_code(kPrecision))));
    hn::StoreU(hn::TruncateTo(narrow, hn::BitCast(hn::RebindToUnsigned<FloatTag>(), rounded)), narrow,
               static_cast<uint8_t*>(values) + index);
  }
}

template <size_t kRows>
using Tile = Floats[kRows][2];  // std::array would drop the vectors' attributes

// Fully unrolled, so that a tile never leaves the registers.
#define EARMARK_FOR_TILE(r, c)                                   \
  _Pragma("GCC unroll 8") for (size_t r = 0; (r) < kRows; ++(r)) \
      _Pragma("GCC unroll 2") for (size_t c = 0; (c) < 2; ++(c))

template <Precision kPrecision, size_t kRows>
HWY_INLINE void store_tile(const Tile<kRows>& tile, const Codes codes, size_t row, size_t column) {
  const Floats steps[2] = {load(codes.inverse_step + column), load(codes.inverse_step + column + kLanes)};
  EARMARK_FOR_TILE(r, c) {
    store_codes<kPrecision>(tile[r][c] * steps[c], codes.values, (row + r) * codes.stride + column + c * kLanes);
  }
}

template <size_t kRows>
HWY_INLINE void finish_tile(Tile<kRows>& tile, const Output& output, size_t row, size_t column) {
  if (const float* addend = output.addend) {
    EARMARK_FOR_TILE(r, c) tile[r][c] += load(addend + (row + r) * output.addend_stride + column + c * kLanes);
  }
  if (output.rectify) {
    EARMARK_FOR_TILE(r, c) tile[r][c] = hn::Max(tile[r][c], hn::Zero(kFloats));
  }
  if (const float* gate = output.gate) {
    EARMARK_FOR_TILE(r, c) tile[r][c] *= load(gate + column + c * kLanes);
  }
  if (float* floats = output.floats) {
    const size_t stride = output.floats_stride;
    EARMARK_FOR_TILE(r, c) store(tile[r][c], floats + (row + r) * stride + column + c * kLanes);
  }
  if (output.codes.values == nullptr) return;
  switch (output.codes.precision) {
    case Precision::int8:
      return store_tile<Precision::int8>(tile, output.codes, row, column);
    case Precision::int16:
      return store_tile<Precision::int16>(tile, output.codes, row, column);
    case Precision::fp32:
      return store_tile<Precision::fp32>(tile, output.codes, row, column);
  }
}

// Each of these adds, in every 32-bit lane, the dot product of the values packed in that lane of `a` and `w`.
struct FloatProducts {
  static HWY_INLINE Floats add(Floats sum, Floats a, Floats w) { return hn::MulAdd(a, w, sum); }
};

#undef EARMARK_VNNI
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
// Highway 1.0 has no dot products, and ties VNNI to a target that Cascade Lake and Alder Lake lack.
#if HWY_TARGET == HWY_AVX2
#define EARMARK_VNNI(name) "%{vex%} " name " %2, %1, %0" : "+x"(sum.raw) : "x"(a.raw), "x"(w.raw)
#else
#define EARMARK_VNNI(name) name " %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(w.raw)
#endif

struct Int8VnniProducts {
  static HWY_INLINE Ints add(Ints sum, Ints a, Ints w) {
    asm(EARMARK_VNNI("vpdpbusd"));
    return sum;
  }
};

struct Int16VnniProducts {
  static HWY_INLINE Ints add(Ints sum, Ints a, Ints w) {
    asm(EARMARK_VNNI("vpdpwssd"));
    return sum;
  }
};

struct Int16Products {
  static HWY_INLINE Ints add(Ints sum, Ints a, Ints w) {
    // Spelled out because GCC keeps the sums of the same intrinsics in memory.
    Ints pairs;
    asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(sum.raw), "=&v"(pairs.raw) : "v"(a.raw), "v"(w.raw));
    return sum;
  }
};
#endif

template <typename Products, size_t kRows>
HWY_NOINLINE void multiply_tile(const PackedWeights& weights, const Input& input, const Output& output, size_t row,
                                size_t column) {
  constexpr bool kFloatSums = std::is_same_v<Products, FloatProducts>;
  using Word = std::conditional_t<kFloatSums, float, int32_t>;
  const hn::Rebind<Word, FloatTag> tag;
  using Words = hn::Vec<decltype(tag)>;
  Words sums[kRows][2];
  EARMARK_FOR_TILE(r, c) sums[r][c] = hn::Zero(tag);
  const size_t stride = input.stride * bytes_per_value(weights.precision);
  const auto* words = reinterpret_cast<const Word*>(weights.words) +
                      column / kPanel * kPanel * weights.taps * weights.words_per_tap + column % kPanel;
  for (size_t tap = 0; tap < weights.taps; ++tap) {
    const char* values = static_cast<const char*>(input.taps[tap]) + row * stride;
    for (const char* end = values + weights.words_per_tap * 4; values != end; values += 4, words += kPanel) {
      const Words w[2] = {hn::LoadU(tag, words), hn::LoadU(tag, words + kLanes)};
      EARMARK_FOR_TILE(r, c) {
        Word word = 0;
        std::memcpy(&word, values + r * stride, sizeof word);
        sums[r][c] = Products::add(sums[r][c], hn::Set(tag, word), w[c]);
      }
    }
  }
  Tile<kRows> tile;
  EARMARK_FOR_TILE(r, c) {
    Floats sum;
    if constexpr (kFloatSums) {
      sum = sums[r][c];
    } else {
      sum = hn::ConvertTo(kFloats, sums[r][c]);
    }
    const size_t at = column + c * kLanes;
    tile[r][c] = hn::MulAdd(sum, load(weights.scale + at), load(weights.bias + at));
  }
  finish_tile(tile, output, row, column);
}

template <typename Products, size_t kRows>
HWY_INLINE void multiply_column(const PackedWeights& weights, const Input& input, const Output& output, size_t row,
                                size_t end, size_t column) {
  for (; row + kRows <= end; row += kRows) multiply_tile<Products, kRows>(weights, input, output, row, column);
  if constexpr (kRows > 1) {
    if (row < end) multiply_column<Products, kRows - 1>(weights, input, output, row, end, column);
  }
}

template <typename Products>
void multiply_with(const PackedWeights& weights, const Input& input, size_t rows, const Output& output) {
  // A block of rows stays in the second-level cache while each panel of weights passes through the first.
  constexpr size_t kBlockRows = 120;
  for (size_t row = 0; row < rows; row += kBlockRows) {
    for (size_t column = 0; column < weights.outputs; column += 2 * kLanes) {
      multiply_column<Products, kTileRows>(weights, input, output, row, std::min(rows, row + kBlockRows), column);
    }
  }
}

template <Precision kPrecision>
void rectify_rows(const float* input, size_t input_stride, size_t rows, size_t columns, const float* scale,
                  const float* shift, const Codes codes) {
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; column += kLanes) {
      const Floats value =
          hn::MulAdd(load(input + row * input_stride + column), load(scale + column), load(shift + column));
      store_codes<kPrecision>(hn::Max(value, hn::Zero(kFloats)), codes.values, row * codes.stride + column);
    }
  }
}

template <typename Code>
void round_to(float* weights, size_t count, float step, Code* rounded) {
  const hn::Rebind<Code, FloatTag> narrow;
  for (size_t i = 0; i < count; i += kLanes) {
    const Floats weight = load(weights + i);
    const Ints code = hn::NearestInt(weight * hn::Set(kFloats, 1 / step));
    hn::StoreU(hn::DemoteTo(narrow, code), narrow, rounded + i);
    store(hn::NegMulAdd(hn::ConvertTo(kFloats, code), hn::Set(kFloats, step), weight), weights + i);
  }
}

}  // namespace

Precision FastestPrecision() {
#ifdef EARMARK_VNNI
  return has_vnni() ? Precision::int8 : Precision::int16;
#else
  return Precision::fp32;
#endif
}

void Multiply(const PackedWeights& weights, const Input& input, size_t rows, const Output& output) {
  if (weights.precision == Precision::fp32) return multiply_with<FloatProducts>(weights, input, rows, output);
#ifdef EARMARK_VNNI
  const bool vnni = FastestPrecision() == Precision::int8;
  if (weights.precision == Precision::int16) {
    return (vnni ? multiply_with<Int16VnniProducts> : multiply_with<Int16Products>)(weights, input, rows, output);
  }
  if (vnni) return multiply_with<Int8VnniProducts>(weights, input, rows, output);
#endif
  throw Error("this CPU cannot multiply in {} bits", 8 * bytes_per_value(weights.precision));
}

void RectifyToCodes(const float* input, size_t input_stride, size_t rows, size_t columns, const float* scale,
                    const float* shift, const Codes& codes) {
  const auto rectify = codes.precision == Precision::int8    ? rectify_rows<Precision::int8>
                       : codes.precision == Precision::int16 ? rectify_rows<Precision::int16>
                                                             : rectify_rows<Precision::fp32>;
  rectify(input, input_stride, rows, columns, scale, shift, codes);
}

void LstmStep(const float* gates, size_t units, size_t rows, float* cell, float* hidden, const Codes& codes) {
  for (size_t row = 0; row < rows; ++row) {
    for (size_t unit = 0; unit < units; unit += kLanes) {
      const float* gate = gates + row * 4 * units + unit;
      const size_t at = row * units + unit;
      const Floats state =
          hn::MulAdd(sigmoid(load(gate + units)), load(cell + at), sigmoid(load(gate)) * tanh(load(gate + 2 * units)));
      const Floats output = sigmoid(load(gate + 3 * units)) * tanh(state);
      store(state, cell + at);
      store(output, hidden + at);
      const Floats code = output * load(codes.inverse_step + unit);
      if (codes.precision == Precision::int16) {
        store_codes<Precision::int16>(code, codes.values, row * codes.stride + unit);
      } else {
        store_codes<Precision::fp32>(code, codes.values, row * codes.stride + unit);
      }
    }
  }
}

float RoundWeights(float* weights, size_t count, Precision precision, void* rounded) {
  Floats largest = hn::Set(kFloats, 1e-20F);
  Floats total = hn::Zero(kFloats);
  for (size_t i = 0; i < count; i += kLanes) {
    const Floats size = hn::Abs(load(weights + i));
    largest = hn::Max(largest, size);
    total += size;
  }
  const float peak = hn::GetLane(hn::MaxOfLanes(kFloats, largest));
  if (precision == Precision::int8) {
    const float step = peak / std::numeric_limits<int8_t>::max();
    round_to(weights, count, step, static_cast<int8_t*>(rounded));
    return step;
  }
  // Rounding may add half a step to each weight.
  const auto room = static_cast<float>(size_t{std::numeric_limits<int32_t>::max() / 4096} - count);
  const float step = std::max(peak / std::numeric_limits<int16_t>::max(), sum_of_lanes(total) / room);
  round_to(weights, count, step, static_cast<int16_t*>(rounded));
  return step;
}

}  // namespace earmark::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earmark::kernels {

HWY_EXPORT(FastestPrecision);
HWY_EXPORT(Multiply);
HWY_EXPORT(RectifyToCodes);
HWY_EXPORT(LstmStep);
HWY_EXPORT(RoundWeights);

Precision fastest_precision() { return HWY_DYNAMIC_DISPATCH(FastestPrecision)(); }

void multiply(const PackedWeights& weights, const Input& input, size_t rows, const Output& output) {
  HWY_DYNAMIC_DISPATCH(Multiply)(weights, input, rows, output);
}

void rectify_to_codes(const float* input, size_t input_stride, size_t rows, size_t columns, const float* scale,
                      const float* shift, const Codes& codes) {
  HWY_DYNAMIC_DISPATCH(RectifyToCodes)(input, input_stride, rows, columns, scale, shift, codes);
}

void lstm_step(const float* gates, size_t units, size_t rows, float* cell, float* hidden, const Codes& codes) {
  HWY_DYNAMIC_DISPATCH(LstmStep)(gates, units, rows, cell, hidden, codes);
}

float round_weights(float* weights, size_t count, Precision precision, void* rounded) {
  return HWY_DYNAMIC_DISPATCH(RoundWeights)(weights, count, precision, rounded);
}

}  // namespace earmark::kernels
#endif
