#include "math/spectrum_kernel.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/spectrum_kernel.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include "math/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace earmark::kernels::HWY_NAMESPACE {
namespace {

struct Complex {
  // A constructor that the compiler writes is not made for the target, and on Arm then cannot call a vector's.
  HWY_INLINE Complex() {}
  HWY_INLINE Complex(Floats real, Floats imaginary) : re(real), im(imaginary) {}

  Floats re;
  Floats im;
};

HWY_INLINE Complex plus(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
HWY_INLINE Complex minus(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }

HWY_INLINE Complex rotate(Complex a, const float* twiddle) {
  const Floats cosine = hn::Set(kFloats, twiddle[0]);
  const Floats sine = hn::Set(kFloats, twiddle[1]);
  return {hn::NegMulAdd(a.im, sine, a.re * cosine), hn::MulAdd(a.re, sine, a.im * cosine)};
}

HWY_INLINE Complex get(const float* from, size_t index) {
  return {load(from + 2 * index * kLanes), load(from + (2 * index + 1) * kLanes)};
}

HWY_INLINE void put(Complex value, float* to, size_t index) {
  store(value.re, to + 2 * index * kLanes);
  store(value.im, to + (2 * index + 1) * kLanes);
}

// One pass of Stockham's FFT over `size` points, of which runs of `done` are already combined.
// The twiddles are those of 2 * size points.
template <size_t kRadix>
void fft_pass(const float* from, float* to, size_t size, size_t done, const float* twiddles) {
  const size_t groups = size / done / kRadix;
  for (size_t group = 0; group < groups; ++group) {
    for (size_t offset = 0; offset < done; ++offset) {
      Complex in[kRadix];
      Complex out[kRadix];
      for (size_t j = 0; j < kRadix; ++j) in[j] = get(from, offset + done * (group + j * groups));
      if constexpr (kRadix == 4) {
        const Complex even_sum = plus(in[0], in[2]);
        const Complex odd_sum = plus(in[1], in[3]);
        const Complex even_difference = minus(in[0], in[2]);
        const Complex odd_turned = {in[1].im - in[3].im, in[3].re - in[1].re};
        out[0] = plus(even_sum, odd_sum);
        out[1] = plus(even_difference, odd_turned);
        out[2] = minus(even_sum, odd_sum);
        out[3] = minus(even_difference, odd_turned);
      } else {
        for (size_t k = 0; k < kRadix; ++k) {
          out[k] = in[0];
          for (size_t j = 1; j < kRadix; ++j) {
            out[k] = plus(out[k], rotate(in[j], twiddles + 4 * (j * k % kRadix) * (size / kRadix)));
          }
        }
      }
      for (size_t k = 0; k < kRadix; ++k) {
        put(k == 0 || groups == 1 ? out[k] : rotate(out[k], twiddles + 4 * k * group * done), to,
            offset + done * (kRadix * group + k));
      }
    }
  }
}

// Sample i of frame f goes to lanes[i * kLanes + f]. Spare lanes repeat the last frame.
void into_lanes(const float* samples, size_t hop, size_t frames, size_t length, float* lanes) {
  const float* starts[kLanes];
  for (size_t lane = 0; lane < kLanes; ++lane) starts[lane] = samples + std::min(lane, frames - 1) * hop;
  size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  // Four samples of four frames at a time.
  constexpr hn::Full128<float> kFour;
  for (; i + 4 <= length; i += 4) {
    for (size_t lane = 0; lane < kLanes; lane += 4) {
      hn::Vec<decltype(kFour)> rows[4];
      for (size_t j = 0; j < 4; ++j) rows[j] = hn::LoadU(kFour, starts[lane + j] + i);
      const auto low_even = hn::InterleaveLower(kFour, rows[0], rows[2]);
      const auto low_odd = hn::InterleaveLower(kFour, rows[1], rows[3]);
      const auto high_even = hn::InterleaveUpper(kFour, rows[0], rows[2]);
      const auto high_odd = hn::InterleaveUpper(kFour, rows[1], rows[3]);
      float* to = lanes + i * kLanes + lane;
      hn::StoreU(hn::InterleaveLower(kFour, low_even, low_odd), kFour, to);
      hn::StoreU(hn::InterleaveUpper(kFour, low_even, low_odd), kFour, to + kLanes);
      hn::StoreU(hn::InterleaveLower(kFour, high_even, high_odd), kFour, to + 2 * kLanes);
      hn::StoreU(hn::InterleaveUpper(kFour, high_even, high_odd), kFour, to + 3 * kLanes);
    }
  }
#endif
  for (; i < length; ++i) {
    for (size_t lane = 0; lane < kLanes; ++lane) lanes[i * kLanes + lane] = starts[lane][i];
  }
}

// Returns the frames' energies.
Floats window_frames(const SpectrumPlan& plan, const float* samples, size_t hop, size_t frames, float* lanes) {
  const size_t length = plan.window.size();
  into_lanes(samples, hop, frames, length, lanes);
  Floats mean = hn::Zero(kFloats);
  if (plan.remove_dc) {
    for (size_t i = 0; i < length; ++i) mean += load(lanes + i * kLanes);
    mean /= hn::Set(kFloats, static_cast<float>(length));
  }
  const Floats preemphasis = hn::Set(kFloats, plan.preemphasis);
  const float* const window = plan.window.data();
  Floats previous = load(lanes) - mean;
  Floats energy = hn::Zero(kFloats);
  for (size_t i = 0; i < length; ++i) {
    const Floats sample = load(lanes + i * kLanes) - mean;
    store(hn::NegMulAdd(preemphasis, previous, sample) * hn::Set(kFloats, window[i]), lanes + i * kLanes);
    previous = sample;
    energy = hn::MulAdd(sample, sample, energy);
  }
  std::fill(lanes + length * kLanes, lanes + plan.fft_size * kLanes, 0.0F);
  return energy;
}

// Takes even and odd samples as one complex signal of half the length, then parts their spectra.
// Returns whichever buffer holds the power.
const float* power_spectrum(float* signal, float* spare, size_t fft_size, const float* twiddles) {
  const size_t half = fft_size / 2;
  for (size_t done = 1; done < half; std::swap(signal, spare)) {
    const size_t left = half / done;
    const size_t radix = left % 4 == 0 ? 4 : left % 2 == 0 ? 2 : 5;
    (radix == 4 ? fft_pass<4> : radix == 2 ? fft_pass<2> : fft_pass<5>)(signal, spare, half, done, twiddles);
    done *= radix;
  }
  for (size_t bin = 0; bin <= half; ++bin) {
    const Complex a = get(signal, bin == half ? 0 : bin);
    const Complex b = get(signal, bin == 0 ? 0 : half - bin);
    const Complex twice = plus({a.re + b.re, a.im - b.im}, rotate({a.im + b.im, b.re - a.re}, twiddles + 2 * bin));
    store(hn::MulAdd(twice.re, twice.re, twice.im * twice.im) * hn::Set(kFloats, 0.25F), spare + bin * kLanes);
  }
  return spare;
}

HWY_INLINE Floats compress(const SpectrumPlan& plan, Floats energy) {
  if (plan.compression == Compression::none) return energy;
  if (plan.compression == Compression::root) return hn::Sqrt(energy);
  return hn::Log(kFloats, hn::Max(energy + hn::Set(kFloats, plan.log_offset), hn::Set(kFloats, plan.log_floor)));
}

}  // namespace

void BandEnergies(const SpectrumPlan& plan, const float* twiddles, const float* samples, size_t hop, size_t frames,
                  float* rows, size_t row_stride) {
  const size_t buffer_size = std::max(plan.fft_size, plan.columns()) * kLanes;
  const auto buffers = hwy::AllocateAligned<float>(3 * buffer_size);
  float* signal = buffers.get();
  float* energies = signal + 2 * buffer_size;
  for (size_t first = 0; first < frames; first += kLanes) {
    const size_t count = std::min(kLanes, frames - first);
    const Floats whole = window_frames(plan, samples + first * hop, hop, count, signal);
    if (plan.with_energy) store(compress(plan, whole), energies + plan.bands.size() * kLanes);
    const float* power = power_spectrum(signal, signal + buffer_size, plan.fft_size, twiddles);
    for (size_t b = 0; b < plan.bands.size(); ++b) {
      const Band& band = plan.bands[b];
      Floats energy = hn::Zero(kFloats);
      for (size_t i = 0; i < band.weights.size(); ++i) {
        energy = hn::MulAdd(load(power + (band.first_bin + i) * kLanes), hn::Set(kFloats, band.weights[i]), energy);
      }
      store(compress(plan, energy), energies + b * kLanes);
    }
    for (size_t lane = 0; lane < count; ++lane) {
      float* row = rows + (first + lane) * row_stride;
      for (size_t b = 0; b < plan.columns(); ++b) row[b] = energies[b * kLanes + lane];
    }
  }
}

}  // namespace earmark::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earmark::kernels {

HWY_EXPORT(BandEnergies);

std::vector<float> twiddles(size_t size) {
  std::vector<float> values;
  for (size_t k = 0; k < size; ++k) {
    const double angle = -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(size);
    values.insert(values.end(), {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
  }
  return values;
}

void band_energies(const SpectrumPlan& plan, std::span<const float> twiddles, const float* samples, size_t hop,
                   size_t frames, float* rows, size_t row_stride) {
  HWY_DYNAMIC_DISPATCH(BandEnergies)(plan, twiddles.data(), samples, hop, frames, rows, row_stride);
}

}  // namespace earmark::kernels
#endif
