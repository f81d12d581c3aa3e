#include "features/filterbanks.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace earmark {
namespace {

constexpr size_t kFrameLength = 400;
constexpr size_t kHop = 160;

double bin_hz(size_t bin, size_t fft_size, int rate = kSampleRate) {
  return static_cast<double>(bin) * rate / static_cast<double>(fft_size);
}

// A triangle that is straight on the scale of `warp`.
template <typename Warp>
Band triangle(double left, double center, double right, double height, size_t fft_size, int rate, Warp warp) {
  Band band;
  for (size_t bin = 0; bin <= fft_size / 2; ++bin) {
    const double at = warp(bin_hz(bin, fft_size, rate));
    const double weight = std::min((at - left) / (center - left), (right - at) / (right - center));
    if (weight <= 0) continue;
    if (band.weights.empty()) band.first_bin = bin;
    band.weights.push_back(static_cast<float>(height * weight));
  }
  return band;
}

}  // namespace

double BandLayout::warped(double hz) const { return std::log1p(hz / warp_hz); }

double BandLayout::center_hz(size_t band) const {
  return warp_hz * std::expm1(std::lerp(warped(low_hz), warped(high_hz),
                                        static_cast<double>(band + 1) / static_cast<double>(count + 1)));
}

std::vector<Band> warped_bands(const BandLayout& layout, size_t fft_size, int rate) {
  const auto warp = [&](double hz) { return layout.warped(hz); };
  const double spacing = (warp(layout.high_hz) - warp(layout.low_hz)) / static_cast<double>(layout.count + 1);
  std::vector<Band> bands;
  for (size_t b = 0; b < layout.count; ++b) {
    const double left = warp(layout.low_hz) + static_cast<double>(b) * spacing;
    bands.push_back(triangle(left, left + spacing, left + 2 * spacing, 1, fft_size, rate, warp));
  }
  return bands;
}

Framer kaldi_filterbank(size_t bands) {
  return {{.window = povey_window(kFrameLength),
           .fft_size = 512,
           .remove_dc = true,
           .preemphasis = 0.97F,
           .bands = warped_bands({bands, 20, kNyquist}, 512),
           .compression = Compression::log,
           .log_floor = std::numeric_limits<float>::epsilon()},
          kHop};
}

Framer slaney_filterbank(size_t bands) {
  // Linear up to 15 mel at 1 kHz, then 27 mel for each factor of 6.4.
  const double log_step = std::log(6.4) / 27;
  const double top_mel = 15 + std::log(kNyquist / 1000) / log_step;
  const auto edge = [&](size_t index) {
    const double mel = top_mel * static_cast<double>(index) / static_cast<double>(bands + 1);
    return mel < 15 ? mel * 1000 / 15 : 1000 * std::exp((mel - 15) * log_step);
  };
  SpectrumPlan plan{.window = periodic_hann_window(kFrameLength), .fft_size = kFrameLength, .bands = {}};
  for (size_t b = 0; b < bands; ++b) {
    const double height = 2 / (edge(b + 2) - edge(b));
    plan.bands.push_back(
        triangle(edge(b), edge(b + 1), edge(b + 2), height, plan.fft_size, kSampleRate, [](double hz) { return hz; }));
  }
  return {plan, kHop};
}

double center_hz(const Band& band, size_t fft_size) {
  const auto peak = std::ranges::max_element(band.weights) - band.weights.begin();
  return bin_hz(band.first_bin + static_cast<size_t>(peak), fft_size);
}

}  // namespace earmark
