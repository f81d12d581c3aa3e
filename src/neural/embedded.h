#pragma once

#include "neural/weights.h"

namespace earmark {

// The weights that the build puts into the binary.
Weights ge2e_weights();
Weights silero_weights();

}  // namespace earmark
