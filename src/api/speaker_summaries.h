#pragma once

#include <vector>

#include "api/population.h"
#include "studies/pair_measures.h"

// What pairs are ranked by. Both give the speakers in the order of their names.
namespace earmark::api {

// All that the audio gives, or imported embeddings.
std::vector<SpeakerSummary> hear_summaries(const Population& population, const Settings& settings,
                                           std::vector<Failure>& failures);

// From a table with `speaker` and any of the columns of `features --kind measures`. A speaker may have several rows.
std::vector<SpeakerSummary> read_summaries(const Path& table);

}  // namespace earmark::api
