#pragma once

#include <string>
#include <vector>

#include "studies/aging_study.h"

// Aging in plain sentences, the weightiest first.
namespace earmark::report {

// What belongs among an audit's findings.
std::vector<std::string> aging_headlines(const Aging& aging);

std::vector<std::string> findings(const Aging& aging);
std::vector<std::string> cautions(const Aging& aging);
std::string methods(const Aging& aging, const Resampling& resampling);

std::vector<std::string> findings(const AgedSystem& system);

// Of several systems, how they compare and the first finding of each.
std::vector<std::string> findings(const AgingStudy& study);
std::vector<std::string> cautions(const AgingStudy& study);

}  // namespace earmark::report
