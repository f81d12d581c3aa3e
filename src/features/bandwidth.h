#pragma once

#include <span>

#include "math/matrix.h"

namespace earmark {

// Up to which frequency a recording holds speech, whatever its sample rate and container claim.
// `spectra` is each frame's power in evenly spaced bins from 0 to 8,000 Hz, and `spectrum` their mean.
double measure_bandwidth(const Matrix& spectra, std::span<const float> spectrum);

// The power below 250 Hz against that from 325 to 1,000 Hz, in dB.
double measure_bass(std::span<const float> spectrum);

}  // namespace earmark
