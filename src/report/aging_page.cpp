#include "report/aging_page.h"

#include "base/files.h"
#include "report/aging_findings.h"
#include "report/aging_tables.h"
#include "report/wording.h"

namespace earmark::report {

std::string aging_html(const Aging& aging, const std::string& figures) {
  return figures +
         html_of(slope_table(aging),
                 "Scores within a session are higher for reasons other than age, and steepen a slope.") +
         html_of(gap_table(aging)) +
         html_of(session_table(aging),
                 "The drop is within speakers, from a gap of zero. Above 1, aging outweighs the luck of a session.") +
         html_of(age_table(aging), "From windows of four recording years.") + html_of(speaker_slope_table(aging));
}

std::string page(const AgingStudy& study, const std::vector<std::vector<Figure>>& figures, const std::string& command) {
  Document document;
  document.section("findings", "Findings",
                   list_of(findings(study), "findings") + caution_box("About the trials", cautions(study)));
  document.section("systems", "Systems", grid(figures.back()) + html_of(system_table(study)));
  const bool several = study.systems.size() > 1;
  for (size_t s = 0; s < study.systems.size(); ++s) {
    const AgedSystem& system = study.systems[s];
    document.section(
        several ? fmt::format("aging-{}", s + 1) : "aging", several ? shortened(system.name) : "Experiments",
        (several ? list_of(findings(system), "findings") : "") + aging_html(system.aging, grid(figures[s])));
  }
  document.section("methods", "Methods",
                   methods_html(methods(study.systems.front().aging, study.resampling), command, study.inferred));
  return document.html("Aging in " + Path(study.name).filename().string());
}

}  // namespace earmark::report
