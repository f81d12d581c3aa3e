#pragma once

#include <vector>

#include "features/framer.h"
#include "features/front_end_plan.h"

namespace earmark {

// Sound to frames of features. MFCC and PLP follow Kaldi's, which takes samples on a 16-bit scale.
class FrontEnd {
 public:
  explicit FrontEnd(const FrontEndPlan& plan);

  const FrontEndPlan& plan() const { return plan_; }
  const Framer& framer() const { return framer_; }

  // One row per frame, of sound that is at the plan's rate.
  Matrix operator()(SoundView sound) const { return (*this)(sound, pitch_columns(sound)); }

  // The same in two steps, so that front ends with the same frames can share the pitch.
  Matrix pitch_columns(SoundView sound) const;
  Matrix operator()(SoundView sound, const Matrix& pitch) const;

 private:
  Matrix statics(const Matrix& spectra) const;
  Matrix predicted_cepstra(const Matrix& spectra) const;

  FrontEndPlan plan_;
  Framer framer_;
  Matrix cosines_;  // from bands to cepstra, or to an autocorrelation
  std::vector<float> lifter_;
};

}  // namespace earmark
