#pragma once

#include <span>

namespace earmark {

// Up to which frequency a recording holds speech, whatever its sample rate and container claim.
// `spectrum` is its mean power in evenly spaced bins from 0 to 8,000 Hz.
double measure_bandwidth(std::span<const float> spectrum);

// The power below 250 Hz against that from 325 to 1,000 Hz, in dB.
double measure_bass(std::span<const float> spectrum);

}  // namespace earmark
