#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace earmark::kernels {

// A weighted sum of neighboring bins of a power spectrum.
struct Band {
  size_t first_bin = 0;
  std::vector<float> weights;
};

enum class Compression : uint8_t { none, root, log };

struct SpectrumPlan {
  std::vector<float> window;  // its size is the frame's length
  size_t fft_size = 0;        // even, at least the frame's length, with no prime factor but 2 and 5
  bool remove_dc = false;
  float preemphasis = 0;
  std::vector<Band> bands;
  Compression compression = Compression::none;
  float log_floor = 0;
  float log_offset = 0;      // added before the floor
  bool with_energy = false;  // a last column: the frame's energy before pre-emphasis and the window

  size_t columns() const { return bands.size() + (with_energy ? 1 : 0); }
};

// Interleaved cosines and sines of -2 pi k / size, for k below size.
std::vector<float> twiddles(size_t size);

// Writes one row of bands for each of `frames` frames, the first at `samples` and the rest `hop` apart.
// Each SIMD lane carries one frame through the FFT, so no butterfly needs a shuffle.
void band_energies(const SpectrumPlan& plan, std::span<const float> twiddles, const float* samples, size_t hop,
                   size_t frames, float* rows, size_t row_stride);

}  // namespace earmark::kernels
