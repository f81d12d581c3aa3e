#include <algorithm>

#include "api/difficulty.h"
#include "render.h"
#include "render_report.h"
#include "report/wording.h"
#include "terminal.h"

namespace earmark::cli {
namespace {

constexpr PerSide<std::string_view> kSideNames = {"as targets", "as impostors"};

void print_foresight(std::string_view title, const PerSide<Foresight>& sides) {
  for (const Side side : kSides) {
    if (sides[side].speakers == 0) continue;
    report::TextTable table{
        fmt::format("{}, {} {}: rank correlation {:.2f}", title, report::many(sides[side].speakers, "speaker"),
                    kSideNames[side], sides[side].rank_correlation),
        {"Threshold", "Precision", "Recall", "Specificity", "F-measure"}};
    for (const Confusion& at : sides[side].thresholds) {
      std::vector<std::string>& row = table.rows.emplace_back();
      for (const double value : {at.threshold, at.precision, at.recall, at.specificity, at.f_measure})
        row.push_back(std::isnan(value) ? "-" : fmt::format("{:.2f}", value));
    }
    print(table);
  }
}

}  // namespace

void render(const api::RankedPairs& result) {
  const report::PairStudy& study = result.study;
  for (const std::string& finding : report::pair_findings(study)) say("{}", finding);
  print("About the trials", study.cautions);
  for (const report::TextTable& table : report::pair_tables(study, study.listed)) print(table, SIZE_MAX);
  for (const PairEvaluation& evaluation : study.evaluations)
    print(report::change_table(evaluation, report::PairFigure::false_accepts));
  print_written(result.written);
}

void render(const api::PredictorTrained& result) {
  say("Wrote {}: {}, from the column {} of {}.", result.out.string(),
      result.model.empty() ? "Stoll's SVM" : "a predictor for " + result.model, result.column,
      report::many(result.speakers, "speaker"));
  say("  Use it with: earmark difficulty predict --predictor {}", result.out.string());
  say("  Below, on speakers held out, it tells the most difficult {:g}% from the easiest.", 100 * result.share);
  print_foresight("From several recordings", result.from_several);
  print_foresight("From one recording", result.from_one);
}

void render(const api::Predictions& result) {
  constexpr size_t kRows = 40;
  const auto difficult = [&](Side side) {
    return std::ranges::count_if(result.speakers,
                                 [&](const api::Prediction& one) { return one.difficulty[side] >= result.threshold; });
  };
  say("Of {}, {} will be difficult as targets (rejected as themselves) and {} as impostors (taken for others).",
      report::many(result.speakers.size(), "speaker"), difficult(kAsTarget), difficult(kAsImpostor));
  std::vector<api::Prediction> hardest = result.speakers;
  std::ranges::stable_sort(hardest, std::greater(),
                           [](const api::Prediction& one) { return std::ranges::max(one.difficulty); });
  report::TextTable table{"From 0 to 1, the hardest first", {"Speaker", "Recordings", "As target", "As impostor"}};
  if (result.predictor.empty()) table.header.emplace_back("Nearest");
  std::vector<std::string> warnings;
  for (const api::Prediction& one : hardest) {
    table.rows.push_back({report::shortened(one.speaker), std::to_string(one.recordings),
                          fmt::format("{:.2f}", one.difficulty[kAsTarget]),
                          fmt::format("{:.2f}", one.difficulty[kAsImpostor])});
    if (result.predictor.empty())
      table.rows.back().push_back(one.nearest.empty() ? "-" : report::shortened(one.nearest.front().speaker));
    if (table.rows.size() <= kRows) warnings.insert(warnings.end(), one.warnings.begin(), one.warnings.end());
  }
  print(table, kRows);
  print("Warnings", warnings);
  if (result.check) print_foresight("Against the scores", *result.check);
}

}  // namespace earmark::cli
