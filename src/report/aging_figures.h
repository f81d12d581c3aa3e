#pragma once

#include <vector>

#include "report/document.h"
#include "studies/aging_study.h"

namespace earmark::report {

// Kelly and Harte's figures, as far as the data give them. Each name begins with `prefix`.
std::vector<Figure> draw_aging(const Aging& aging, const std::string& prefix = "aging");

// For each system, and then those that compare them.
std::vector<std::vector<Figure>> draw_aging(const AgingStudy& study);

}  // namespace earmark::report
