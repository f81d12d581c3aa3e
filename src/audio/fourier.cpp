#include "audio/fourier.h"

#include <algorithm>

#include "base/error.h"

namespace earmark {

Fourier::Fourier(size_t size) : size_(size), spare_(size) {
  AVTXContext* context = nullptr;
  const float scale = 1;
  if (av_tx_init(&context, &transform_, AV_TX_FLOAT_FFT, 0, static_cast<int>(size), &scale, AV_TX_UNALIGNED) < 0) {
    throw Error("FFmpeg has no FFT of {} points", size);
  }
  context_.reset(context);
}

void Fourier::forward(Signal& signal) {
  transform_(context_.get(), spare_.data(), signal.data(), sizeof signal[0]);
  signal.swap(spare_);
}

void Fourier::backward(Signal& spectrum) {
  forward(spectrum);
  std::reverse(spectrum.begin() + 1, spectrum.end());
  for (std::complex<float>& value : spectrum) value /= static_cast<float>(size_);
}

}  // namespace earmark
