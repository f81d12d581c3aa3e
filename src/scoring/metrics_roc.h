#pragma once

#include <cmath>
#include <span>

#include "scoring/metrics.h"

namespace earmark {

struct TracedRoc {
  Roc roc;
  size_t distinct_scores = 0;
  double target_loss = 0;  // summed, in nats
  double nontarget_loss = 0;
};

// The ROC's corners, and its points on both sides of the diagonal and of all that `options` names.
TracedRoc trace_roc(std::span<const double> targets, std::span<const double> nontargets,
                    const DetectionOptions& options);

inline double most_false_alarms(double rate, double nontargets) { return rate * nontargets * (1 + 1e-12); }

}  // namespace earmark
