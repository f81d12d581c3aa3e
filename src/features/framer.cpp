#include "features/framer.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/error.h"

namespace earmark {

Framer::Framer(SpectrumPlan plan, size_t hop)
    : plan_(std::move(plan)), hop_(hop), twiddles_(kernels::twiddles(plan_.fft_size)) {
  size_t rest = plan_.fft_size;
  for (const size_t factor : {2U, 5U}) {
    while (rest > 1 && rest % factor == 0) rest /= factor;
  }
  if (rest != 1 || plan_.fft_size % 2 != 0 || plan_.window.empty() || plan_.window.size() > plan_.fft_size) {
    throw Error("frames of {} samples cannot go through an FFT of {}", plan_.window.size(), plan_.fft_size);
  }
}

size_t Framer::frames_in(size_t samples) const {
  return samples < plan_.window.size() ? 0 : (samples - plan_.window.size()) / hop_ + 1;
}

Matrix Framer::operator()(SoundView sound) const {
  Matrix rows(frames_in(sound.size()), plan_.columns());
  write(sound, rows.values().data(), rows.columns());
  return rows;
}

void Framer::write(SoundView sound, float* rows, size_t row_stride) const {
  kernels::band_energies(plan_, twiddles_, sound.data(), hop_, frames_in(sound.size()), rows, row_stride);
}

std::vector<float> periodic_hann_window(size_t length) {
  std::vector<float> window(length);
  for (size_t i = 0; i < length; ++i) {
    const double phase = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(length);
    window[i] = static_cast<float>(0.5 - 0.5 * std::cos(phase));
  }
  return window;
}

std::vector<float> hamming_window(size_t length) {
  std::vector<float> window = periodic_hann_window(length - 1);
  window.push_back(0);
  for (float& weight : window) weight = 0.08F + 0.92F * weight;
  return window;
}

std::vector<float> povey_window(size_t length) {
  std::vector<float> window = periodic_hann_window(length - 1);
  window.push_back(0);
  for (float& weight : window) weight = std::pow(weight, 0.85F);
  return window;
}

std::vector<Band> single_bins(size_t count) {
  std::vector<Band> bands;
  bands.reserve(count);
  for (size_t bin = 0; bin < count; ++bin) bands.push_back({bin, {1.0F}});
  return bands;
}

}  // namespace earmark
