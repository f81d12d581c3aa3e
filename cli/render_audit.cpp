#include "render.h"
#include "render_report.h"
#include "report/aging_tables.h"
#include "report/tables.h"
#include "terminal.h"

namespace earmark::cli {

void render(const api::Audited& result) {
  constexpr size_t kRowsOfAList = 8;
  const Audit& audit = result.audit;
  for (const std::string& finding : result.findings) say("{}", finding);
  print("About the trials", result.cautions);
  print(report::detection_table(audit), SIZE_MAX);
  print(report::decision_table(audit));
  print(report::verdict_table(audit));
  print(report::suspect_table(audit), kRowsOfAList);
  print(report::zoo_table(audit, audit.everyone()));
  if (!audit.verdicts) print(report::zoo_summary_table(audit.everyone()));
  for (const GroupColumn& column : audit.groups) print(report::group_table(column), kRowsOfAList + 1);
  if (audit.aging) {
    print(report::slope_table(*audit.aging));
    print(report::gap_table(*audit.aging));
  }
  print("What was read", audit.inferred);
  print_written(result.written);
}

}  // namespace earmark::cli
