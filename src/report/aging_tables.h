#pragma once

#include "report/document.h"
#include "studies/aging_study.h"

namespace earmark::report {

TextTable slope_table(const Aging& aging);
TextTable gap_table(const Aging& aging);
TextTable session_table(const Aging& aging);
TextTable age_table(const Aging& aging);

// The steepest first.
TextTable speaker_slope_table(const Aging& aging);

TextTable system_table(const AgingStudy& study);

// "One session", "About 5 years" and so on.
std::string distribution_name(const GapDistribution& distribution);

}  // namespace earmark::report
