#include "report/difficulty_pairs.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/files.h"
#include "report/det.h"
#include "report/wording.h"

namespace earmark::report {
namespace {

constexpr std::array<std::string_view, kPairSelections.size()> kSelectionColors = {kVermilion, kPurple, kGreen, kBlue};

std::string signed_percent(double change) {
  return std::isfinite(change) ? fmt::format("{:+.0f}%", 100 * change) : "-";
}

std::string change_in_false_accepts(const PairOutcome& outcome) {
  if (!outcome.interval) return signed_percent(outcome.false_accept_change);
  return fmt::format("{} ({:+.0f} to {:+.0f})", signed_percent(outcome.false_accept_change),
                     100 * outcome.interval->low, 100 * outcome.interval->high);
}

std::string name_of_trials(const PairEvaluation& evaluation) {
  return fmt::format("{}, {}", shortened(Path(evaluation.system).filename().string()),
                     evaluation.same_sex ? "same-sex pairs" : "all pairs");
}

const MeasureOutcomes* outcomes_of(const PairEvaluation& evaluation, std::string_view measure) {
  const auto found = std::ranges::find(evaluation.measures, measure, &MeasureOutcomes::measure);
  return found == evaluation.measures.end() ? nullptr : &*found;
}

Figure change_figure(const PairEvaluation& evaluation, PairFigure figure, size_t index) {
  const bool of_cost = figure == PairFigure::min_dcf;
  const auto change_of = [&](const PairOutcome& outcome) {
    return 100 * (of_cost ? outcome.min_dcf_change : outcome.false_accept_change);
  };
  std::vector<std::string> names;
  std::vector<double> values = {0};
  for (const MeasureOutcomes& row : std::views::reverse(evaluation.measures)) {
    names.push_back(row.measure);
    for (const PairOutcome& outcome : row.selections) values.push_back(change_of(outcome));
  }
  const std::string_view what = of_cost ? "minDCF" : "false accepts";
  const auto rows = static_cast<double>(names.size());
  Plot plot(fmt::format("Change in {}: {}", what, name_of_trials(evaluation)),
            Axis::around("Against all pairs, %", values), Axis::of_names("", names), 640, 150 + 22 * rows);
  plot.line({{0, -0.5}, {0, rows - 0.5}}, kGray, "No change", true);
  for (size_t n = 0; n < kPairSelections.size(); ++n) {
    for (size_t m = 0; m < names.size(); ++m) {
      const PairOutcome& outcome = evaluation.measures[m].selections[n];
      if (!std::isfinite(change_of(outcome))) continue;
      const double y = rows - 1 - static_cast<double>(m) + 0.27 - 0.18 * static_cast<double>(n);
      const std::string hover =
          fmt::format("{}, {}: {:+.0f}%", evaluation.measures[m].measure, kPairSelections[n].name, change_of(outcome));
      if (!of_cost && outcome.interval)
        plot.line({{100 * outcome.interval->low, y}, {100 * outcome.interval->high, y}}, kSelectionColors[n], hover);
      plot.mark({change_of(outcome), y}, kSelectionColors[n], hover, static_cast<Mark>(n));
    }
    plot.legend(kPairSelections[n].name, kSelectionColors[n], static_cast<Mark>(n));
  }
  return {fmt::format("{}-{}", of_cost ? "min-dcf" : "false-accepts", index + 1),
          fmt::format(
              "A measure foresees errors if the pairs that it calls similar lie right of zero, and the others left.{}",
              of_cost ? "" : " Lines are 95% intervals over speakers."),
          plot.svg()};
}

Figure det_figure(const PairEvaluation& evaluation, const MeasureOutcomes& outcomes, size_t index) {
  std::vector<DetCurve> curves = {{"All", &evaluation.all.roc, kInk}};
  constexpr std::array<const char*, kPairSelections.size()> kShortNames = {"Most 1%", "Most 5%", "Least 5%",
                                                                           "Least 1%"};
  for (size_t n = 0; n < kPairSelections.size(); ++n)
    curves.push_back({kShortNames[n], &outcomes.selections[n].roc, kSelectionColors[n]});
  return {fmt::format("det-{}-{}", outcomes.measure, index + 1),
          fmt::format("{}: the most and least similar pairs by {}, each with all the targets. A curve that is missing "
                      "has no errors to show.",
                      name_of_trials(evaluation), outcomes.measure),
          det_plot("DET by " + outcomes.measure, curves).svg()};
}

std::string tables_html(const PairStudy& study, size_t measure) {
  std::string html;
  for (const TextTable& table : pair_tables(study, measure)) html += html_of(table);
  return grid(html);
}

}  // namespace

std::vector<std::string> pair_findings(const PairStudy& study) {
  const PairRanking& ranking = study.rankings[study.listed];
  const std::string& measure = study.measures[study.listed].name;
  std::vector<std::string> sentences = {fmt::format(
      "Of {} among {}, {} and {} are the most alike, by the measure '{}'.",
      many(ranking.pairs, study.same_sex ? "same-sex pair" : "pair"), many(study.speakers.size(), "speaker"),
      study.speakers[ranking.nearest.front().first], study.speakers[ranking.nearest.front().second], measure)};
  std::vector<std::string_view> regulars;
  for (const Regular& regular : std::span(ranking.often_near).first(std::min<size_t>(5, ranking.often_near.size())))
    regulars.emplace_back(study.speakers[regular.speaker]);
  if (!regulars.empty())
    sentences.push_back(fmt::format("In the most similar {:g}% of pairs again and again: {}.", 100 * study.share,
                                    fmt::join(regulars, ", ")));
  for (const PairEvaluation& evaluation : study.evaluations) {
    const MeasureOutcomes* outcomes = outcomes_of(evaluation, measure);
    if (outcomes == nullptr) continue;
    sentences.push_back(fmt::format(
        "{}: {} of strangers are accepted at the threshold of equal errors; {} among the most similar 5% of "
        "pairs, and {} among the least similar 5%.",
        name_of_trials(evaluation), percent(evaluation.all.false_accept_rate),
        percent(outcomes->selections[1].false_accept_rate), percent(outcomes->selections[2].false_accept_rate)));
  }
  return sentences;
}

std::vector<TextTable> pair_tables(const PairStudy& study, size_t measure) {
  const PairRanking& ranking = study.rankings[measure];
  std::vector<TextTable> tables;
  for (const bool nearest : {true, false}) {
    const std::string_view end = nearest ? "most" : "least";
    TextTable pairs{fmt::format("The {} similar pairs, by {}", end, study.measures[measure].name),
                    {"Speakers", "Distance"}};
    for (const RankedPair& pair : nearest ? ranking.nearest : ranking.farthest) {
      pairs.rows.push_back(
          {fmt::format("{} and {}", shortened(study.speakers[pair.first]), shortened(study.speakers[pair.second])),
           number(study.measures[measure].distance(pair.squared_distance))});
    }
    TextTable regulars{fmt::format("Often in the {} similar {:g}%", end, 100 * study.share),
                       {"Speaker", "Pairs", "Their share"}};
    for (const Regular& regular : nearest ? ranking.often_near : ranking.often_far)
      regulars.rows.push_back(
          {shortened(study.speakers[regular.speaker]), std::to_string(regular.pairs), number(regular.expected)});
    tables.insert(tables.end(), {pairs, regulars});
  }
  return tables;
}

TextTable change_table(const PairEvaluation& evaluation, PairFigure figure) {
  const bool of_cost = figure == PairFigure::min_dcf;
  TextTable table{
      fmt::format("{}: change in {} from {}", name_of_trials(evaluation), of_cost ? "minDCF" : "false accepts",
                  of_cost ? number(evaluation.all.min_dcf) : percent(evaluation.all.false_accept_rate)),
      {"Measure"}};
  for (const PairSelection& selection : kPairSelections) table.header.emplace_back(selection.name);
  for (const MeasureOutcomes& outcomes : evaluation.measures) {
    std::vector<std::string>& row = table.rows.emplace_back(1, outcomes.measure);
    for (const PairOutcome& outcome : outcomes.selections)
      row.push_back(of_cost ? signed_percent(outcome.min_dcf_change) : change_in_false_accepts(outcome));
  }
  return table;
}

std::vector<Figure> pair_figures(const PairStudy& study, size_t index) {
  const PairEvaluation& evaluation = study.evaluations[index];
  std::vector<Figure> figures = {change_figure(evaluation, PairFigure::false_accepts, index),
                                 change_figure(evaluation, PairFigure::min_dcf, index)};
  // Beside the leading measure, the three that the thesis draws.
  for (const MeasureOutcomes& outcomes : evaluation.measures) {
    const std::string& name = outcomes.measure;
    if (name == study.measures[study.listed].name || name == "kl" || name == "formants" || name == "energy_median")
      figures.push_back(det_figure(evaluation, outcomes, index));
  }
  return figures;
}

std::string pairs_page(const PairStudy& study, const std::string& command) {
  Document page;
  page.section("findings", "Findings",
               list_of(pair_findings(study), "findings") + caution_box("About the trials", study.cautions));
  page.section("pairs", "Pairs", tables_html(study, study.listed));
  for (size_t e = 0; e < study.evaluations.size(); ++e) {
    const PairEvaluation& evaluation = study.evaluations[e];
    page.section(fmt::format("scores-{}", e + 1), name_of_trials(evaluation),
                 grid(pair_figures(study, e)) + html_of(change_table(evaluation, PairFigure::false_accepts)) +
                     html_of(change_table(evaluation, PairFigure::min_dcf)));
  }
  std::string each;
  for (size_t m = 0; m < study.measures.size(); ++m) {
    each += fmt::format("<details><summary>{}: {}</summary>{}</details>\n", study.measures[m].name,
                        escaped(study.measures[m].description), tables_html(study, m));
  }
  page.section("measures", "By each measure", each);
  page.section(
      "methods", "Methods",
      methods_html(
          "After Stoll (2011), chapter 4. Each measure is taken from the speakers' audio alone. With scores, the pairs "
          "that have trials are ranked, and each end's nontarget trials are set against all the targets. False accepts "
          "are counted at the threshold of equal errors over all those pairs, with 95% intervals from 1,000 resamples "
          "of the speakers. minDCF has a prior of 0.01 and costs of 10 to 1.",
          command, {}));
  return page.html("Difficult pairs of speakers");
}

}  // namespace earmark::report
