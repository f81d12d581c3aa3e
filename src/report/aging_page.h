#pragma once

#include <string>
#include <vector>

#include "report/document.h"
#include "studies/aging_study.h"

namespace earmark::report {

// One system's figures, which are HTML already, and its tables.
std::string aging_html(const Aging& aging, const std::string& figures);

// `figures` are those of `draw_aging`. `command` is what made the page, and may be empty.
std::string page(const AgingStudy& study, const std::vector<std::vector<Figure>>& figures, const std::string& command);

}  // namespace earmark::report
