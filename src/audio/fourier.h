#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

#include "base/handle.h"

extern "C" {
#include <libavutil/tx.h>
}

namespace earmark {

// FFmpeg's FFT, for what needs the phase and the way back. Features go through the framer.
class Fourier {
 public:
  using Signal = std::vector<std::complex<float>>;

  explicit Fourier(size_t size);

  // In place. One undoes the other.
  void forward(Signal& signal);
  void backward(Signal& spectrum);

 private:
  size_t size_;
  Handle<AVTXContext, av_tx_uninit> context_;
  av_tx_fn transform_ = nullptr;
  Signal spare_;
};

}  // namespace earmark
