#pragma once

#include "math/matrix.h"

namespace earmark {

// The cepstrum of the all-pole model that fits each autocorrelation, by Levinson and Durbin's recursion. Each column
// is a frame: lags 0 to p go in; the log of the residual energy and cepstra 1 to p come out.
Matrix all_pole_cepstra(const Matrix& autocorrelations);

}  // namespace earmark
