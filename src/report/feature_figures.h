#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "math/matrix.h"
#include "math/spectrum_kernel.h"

// Each is one SVG document. Rows are frames.
namespace earmark::report {

std::string filters_figure(const kernels::SpectrumPlan& plan, int rate);
std::string spectrogram_figure(const Matrix& log_powers, double seconds, int rate);
std::string features_figure(const Matrix& frames, double seconds);

// On the second and third features. `nearest` has each frame's word.
std::string codebook_figure(const Matrix& frames, const Matrix& words, std::span<const size_t> nearest);

}  // namespace earmark::report
