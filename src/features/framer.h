#pragma once

#include <cstddef>
#include <vector>

#include "audio/sound.h"
#include "math/matrix.h"
#include "math/spectrum_kernel.h"

namespace earmark {

using kernels::Band;
using kernels::Compression;
using kernels::SpectrumPlan;

// Cuts sound into whole frames and gives each frame's band energies. Every front end is a plan for this.
class Framer {
 public:
  Framer(SpectrumPlan plan, size_t hop);

  // One row per frame; none when the sound is shorter than a frame.
  Matrix operator()(SoundView sound) const;

  // The same, into rows that lie `row_stride` apart.
  void write(SoundView sound, float* rows, size_t row_stride) const;

  size_t frames_in(size_t samples) const;
  const SpectrumPlan& plan() const { return plan_; }

 private:
  SpectrumPlan plan_;
  size_t hop_;
  std::vector<float> twiddles_;
};

std::vector<float> periodic_hann_window(size_t length);
std::vector<float> hamming_window(size_t length);
std::vector<float> povey_window(size_t length);

// One band for each of the first `count` bins.
std::vector<Band> single_bins(size_t count);

}  // namespace earmark
