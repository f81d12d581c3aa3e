#pragma once

#include <string>
#include <vector>

#include "audit/audit.h"

namespace earmark::report {

// An audit in plain sentences, the weightiest first.
std::vector<std::string> findings(const Audit& audit);

// What is amiss with the trials, and what could not be measured for want of something.
std::vector<std::string> cautions(const Audit& audit);

// How the figures were reached, for a paper.
std::string methods(const Audit& audit);

}  // namespace earmark::report
