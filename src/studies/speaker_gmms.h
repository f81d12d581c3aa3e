#pragma once

#include <span>
#include <vector>

#include "features/front_end.h"
#include "models/gmm.h"

namespace earmark {

// Speakers' GMMs, adapted from one background model that is fitted to the same population. Half the squared distance of
// two supervectors bounds the KL divergence of their GMMs (Campbell, Sturim and Reynolds, 2006).
class SpeakerGmms {
 public:
  // Enough for the background model.
  static constexpr size_t kAmpleFrames = 60'000;

  static Matrix frames_of(SoundView speech);

  // `sample` is not empty, and nor are its parts.
  SpeakerGmms(const std::vector<Matrix>& sample, int threads);

  // Those of one speaker's recordings add up.
  std::vector<float> statistics(const Matrix& frames) const;
  std::vector<float> supervector(std::span<const float> statistics) const;

 private:
  Gmm background_;
  Aligner aligner_;
  Matrix scales_;
};

}  // namespace earmark
