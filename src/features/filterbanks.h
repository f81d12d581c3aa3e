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

// Triangles evenly spaced in log(1 + f / warp_hz), as Kaldi makes them.
struct BandLayout {
  size_t count;
  double low_hz;
  double high_hz;
  double warp_hz = 700;  // the mel scale

  double warped(double hz) const;
  double center_hz(size_t band) const;
};

std::vector<Band> warped_bands(const BandLayout& layout, size_t fft_size, int rate = kSampleRate);

// Where a band peaks.
double center_hz(const Band& band, size_t fft_size);

}  // namespace earmark
