#include "features/spectra.h"

#include <algorithm>
#include <cmath>

#include "features/framer.h"

namespace earmark {

Matrix power_spectra(SoundView sound) {
  constexpr size_t kWindow = 2 * (kSpectrumBins - 1);
  static const Framer framer = [] {
    SpectrumPlan plan{.window = periodic_hann_window(kWindow),
                      .fft_size = kWindow,
                      .remove_dc = true,
                      .bands = single_bins(kSpectrumBins)};
    scale(plan.window, std::sqrt(2 / (kWindow * dot(plan.window, plan.window))));
    return Framer(plan, kMeasureHop);
  }();
  if (sound.empty()) return Matrix(0, kSpectrumBins);
  Sound padded(kWindow / 2);
  padded.append_range(sound);
  padded.resize((measured_frames(sound.size()) - 1) * kMeasureHop + kWindow);
  return framer(padded);
}

}  // namespace earmark
