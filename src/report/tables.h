#pragma once

#include <string>
#include <vector>

#include "audit/audit.h"
#include "report/document.h"

// An audit's tables as text.
namespace earmark::report {

TextTable detection_table(const Audit& audit);
TextTable decision_table(const Audit& audit);
TextTable zoo_table(const Audit& audit, const Portrait& portrait);
TextTable zoo_summary_table(const Portrait& portrait);
TextTable verdict_table(const Audit& audit);
TextTable suspect_table(const Audit& audit);
TextTable group_table(const GroupColumn& column);

// Every speaker, as a file that a spreadsheet opens with its names as text.
std::string speakers_csv(const Audit& audit);

// The columns of metadata that have one value per speaker, and that value.
std::vector<const Grouping*> speaker_groupings(const Audit& audit);
std::string value_of(const Grouping& grouping, size_t speaker);

}  // namespace earmark::report
