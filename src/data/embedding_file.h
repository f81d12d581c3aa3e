#pragma once

#include <vector>

#include "data/sample.h"

namespace earmark {

// Gives each sample its embedding: from a NumPy matrix with a row for each of `listed`, or from a Kaldi archive by id.
// `samples` are among `listed`, and a matrix may also have a row for each of them alone.
void attach_embeddings(const Path& path, const std::vector<Sample>& listed, std::vector<Sample>& samples);

}  // namespace earmark
