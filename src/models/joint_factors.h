#pragma once

#include <cstddef>
#include <span>

#include "models/subspace.h"

namespace earmark {

// Joint factor analysis (Kenny and others, 2007): means move by V y for the speaker, U x for the recording, and D z for
// the rest of the speaker, where D is that of relevance MAP. With no V it is the eigenchannel system, and with neither
// V nor U plain MAP adaptation.
class JointFactors {
 public:
  JointFactors(const Matrix& voices, const Matrix& channels, StatisticsLayout layout, double relevance,
               int threads = 1);

  // Takes each recording's U x out of its statistics. x and y are estimated together.
  void remove_channels(Matrix& statistics) const;

  // V y + D z for each row, which holds one speaker's statistics without their channels.
  Matrix speaker_offsets(Matrix statistics, int threads = 1) const;

 private:
  StatisticsLayout layout_;
  double relevance_;
  Subspace voices_;
  Subspace both_;
};

}  // namespace earmark
