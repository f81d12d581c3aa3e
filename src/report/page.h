#pragma once

#include <string>
#include <vector>

#include "report/figures.h"

namespace earmark::report {

// One HTML file that needs nothing else, of under 5 MB. `command` is what made it, and may be empty.
std::string page(const Audit& audit, const std::vector<AuditFigure>& figures, const std::string& command);

}  // namespace earmark::report
