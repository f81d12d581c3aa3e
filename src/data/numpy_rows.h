#pragma once

#include "data/numpy_array.h"
#include "data/trial_rows.h"

namespace earmark {

// An array of numbers, row by row: scores, or a key's labels. Two columns of which one is 0 or 1 are both.
TrialRows read_numpy_rows(const Path& path, const LayoutHints& hints);

}  // namespace earmark
