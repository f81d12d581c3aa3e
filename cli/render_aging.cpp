#include "render_aging.h"

#include "api/aging.h"
#include "base/text.h"
#include "render.h"
#include "render_report.h"
#include "report/aging_findings.h"
#include "report/aging_tables.h"
#include "report/wording.h"
#include "terminal.h"

namespace earmark::cli {

void print_gap_calibration(const api::CalibratedScores& result) {
  if (!result.gap.learned()) return;
  const std::vector<float>& weights = result.gap.weights;
  say("It allows for a gap of up to {} between the recordings: ({:.3g} {:+.3g} x years) x ratio {:+.3g} {:+.3g} x "
      "years.",
      report::years(result.gap.longest_years), weights[0], weights[1], weights[2], weights[3]);
  if (result.beyond_longest_gap > 0)
    say("  A longer gap lies beyond its data, and is taken for that one: {}.",
        report::many(result.beyond_longest_gap, "trial"));
  if (result.wrote_ratios && !result.gap_by_dates)
    say("  Two different people's ages make no gap, so without dates it moves only the column llr_at_gap.");
  report::TextTable table{"Cllr of each gap's targets against all nontargets, held out of the fit",
                          {"Gap", "Targets", "Without the gap", "With it"}};
  for (const GapCost& band : result.by_gap) {
    table.rows.push_back({report::gap_name(band.from, band.to), with_commas(band.targets),
                          fmt::format("{:.3f}", band.cllr_without), fmt::format("{:.3f}", band.cllr)});
  }
  print(table);
}

void render(const api::Aged& result) {
  constexpr size_t kSteepestSpeakers = 8;
  const AgingStudy& study = result.study;
  for (const std::string& finding : result.findings) say("{}", finding);
  print("About the trials", result.cautions);
  print(report::system_table(study));
  for (const AgedSystem& system : study.systems) {
    if (study.systems.size() > 1) print(system.name, report::findings(system));
    print(report::slope_table(system.aging));
    if (study.systems.size() > 1) continue;
    print(report::gap_table(system.aging));
    print(report::session_table(system.aging));
    print(report::age_table(system.aging));
    print(report::speaker_slope_table(system.aging), kSteepestSpeakers);
  }
  print("What was read", study.inferred);
  print_written(result.written);
}

}  // namespace earmark::cli
