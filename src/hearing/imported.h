#pragma once

#include "data/sample.h"
#include "hearing/evidence.h"

namespace earmark {

// Whether the sample is an embedding or features from elsewhere, in place of audio.
bool is_imported(const Sample& sample);

// Its conditions cannot be measured, and are taken to be those of clean speech.
Evidence import_evidence(const Embedders& embedders, const Sample& sample);

Matrix imported_array(const Sample& sample);

}  // namespace earmark
