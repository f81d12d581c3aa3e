#pragma once

#include <cstddef>

#include "math/matrix.h"

// What is done to each feature along time. Rows are frames.
namespace earmark {

// Hermansky and Morgan's band-pass filter (1994), with its pole at 0.98. It starts from the clip's mean, so that a
// short clip is not all transient.
void rasta_filter(Matrix& frames);

// The frames, then `order` successive slopes over two frames on either side.
Matrix with_deltas(const Matrix& frames, size_t order);

// Of the first `columns`, over `window` frames centered on each and shifted to fit. A window of 0 is the whole clip.
void normalize_frames(Matrix& frames, size_t columns, size_t window, bool variance, double mean_share = 1);

}  // namespace earmark
