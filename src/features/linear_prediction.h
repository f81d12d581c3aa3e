#pragma once

#include "math/matrix.h"

namespace earmark {

// The all-pole model that fits each autocorrelation, by Levinson and Durbin's recursion. Each column is a frame: lags 0
// to p go in; the residual energy and the weights of the samples 1 to p steps back come out.
Matrix all_pole_predictors(const Matrix& autocorrelations);

// That model's log residual energy, and cepstra 1 to p.
Matrix all_pole_cepstra(const Matrix& autocorrelations);

}  // namespace earmark
