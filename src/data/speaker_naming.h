#pragma once

#include <string>
#include <vector>

#include "data/score_files.h"

namespace earmark {

// Gives the rows' mentions their speakers, sessions and attributes, from the metadata or the ids, and says how in
// `inferred`. Rows with no labels get them from the speakers; it is an error if they cannot, unless no labels
// are needed.
void name_speakers(TrialRows& rows, const ScoreFiles& files, std::vector<std::string>& inferred,
                   bool labels_needed = true);

}  // namespace earmark
