#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The one product that the networks' layers run on. A general GEMM would pack the weights at every call, need each
// convolution's input copied out tap by tap, and leave scaling and rounding to further passes.
namespace earmark::kernels {

// What a layer's inputs and weights are held in. Inputs are unsigned in int8, and keep to 13 bits in int16.
enum class Precision : uint8_t { int8, int16, fp32 };

constexpr size_t bytes_per_value(Precision precision) { return size_t{1} << static_cast<size_t>(precision); }

// The largest code of an input.
constexpr int largest_code(Precision precision) { return precision == Precision::int8 ? 255 : 4095; }

// The quickest that this CPU multiplies without overflow: int8 with VNNI, int16 on other x86, fp32 elsewhere.
Precision fastest_precision();

// Outputs are computed in panels of this many.
constexpr size_t kPanel = 32;

// Output row r reads a run of values at each `taps[t] + r * stride`. Runs may overlap, so that a convolution is a
// product on its input in place.
struct Input {
  std::array<const void*, 3> taps{};
  size_t stride = 0;  // in values
};

// Rows of a layer's input, as codes = round(value * inverse_step), clamped to the precision's range.
struct Codes {
  void* values = nullptr;
  size_t stride = 0;
  Precision precision = Precision::fp32;
  const float* inverse_step = nullptr;  // per column
};

// What happens to a result while it is still in a register, in this order. Null pointers skip their step.
struct Output {
  const float* addend = nullptr;
  size_t addend_stride = 0;
  bool rectify = false;
  const float* gate = nullptr;  // a factor per column
  float* floats = nullptr;
  size_t floats_stride = 0;
  Codes codes{};
};

struct PackedWeights {
  Precision precision = Precision::fp32;
  size_t outputs = 0;  // a multiple of kPanel
  size_t taps = 0;
  size_t words_per_tap = 0;         // a 32-bit word holds 4, 2 or 1 neighboring values
  const uint32_t* words = nullptr;  // [panel][tap][word][output in the panel]
  const float* scale = nullptr;
  const float* bias = nullptr;
};

void multiply(const PackedWeights& weights, const Input& input, size_t rows, const Output& output);

// codes = max(0, input * scale + shift), with `inverse_step` already folded into both. `columns` is a multiple of 32.
void rectify_to_codes(const float* input, size_t input_stride, size_t rows, size_t columns, const float* scale,
                      const float* shift, const Codes& codes);

// h = the LSTM's output from `gates` (i, f, g, o; `units` each), updating `cell`. `units` is a multiple of 32.
void lstm_step(const float* gates, size_t units, size_t rows, float* cell, float* hidden, const Codes& codes);

// Rounds one output's weights to `precision` in `rounded`, leaves the rounding errors in `weights`, and returns the
// value of one step. The step is coarse enough that no sum can overflow.
float round_weights(float* weights, size_t count, Precision precision, void* rounded);

}  // namespace earmark::kernels
