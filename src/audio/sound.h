#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace earmark {

// The decoder is the only way in, and it resamples: past it, samples run from -1 to 1, and are at this rate unless a
// front end asks for its own.
constexpr int kSampleRate = 16000;
constexpr double kNyquist = kSampleRate / 2.0;

using Sound = std::vector<float>;
using SoundView = std::span<const float>;

constexpr double seconds_of(size_t samples) { return static_cast<double>(samples) / kSampleRate; }

constexpr size_t samples_in(double seconds) { return static_cast<size_t>(seconds * kSampleRate); }

// The mean square, in dB relative to full scale; -200 for silence.
double level_db(SoundView sound);

// A copy that is at least as loud as `floor_db`, and no louder than full scale.
Sound raised_to(SoundView sound, double floor_db);

double amplitude_of_db(double decibels);

}  // namespace earmark
