#pragma once

#include <cstddef>
#include <vector>

#include "features/framer.h"

namespace earmark {

// Kaldi's log mel filterbank with no dither: 25 ms every 10 ms, Povey window, bands from 20 to 8,000 Hz.
Framer kaldi_filterbank(size_t bands);

// librosa's mel spectrogram: 25 ms every 10 ms, Hann window, Slaney's bands of equal area from 0 to 8,000 Hz, no log.
// The caller pads the sound to center the frames.
Framer slaney_filterbank(size_t bands);

// Triangles evenly spaced on the mel scale, as Kaldi makes them.
std::vector<Band> mel_bands(size_t count, double low_hz, double high_hz, size_t fft_size);

// Where a band peaks.
double center_hz(const Band& band, size_t fft_size);

}  // namespace earmark
