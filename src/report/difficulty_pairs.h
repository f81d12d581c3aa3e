#pragma once

#include <string>
#include <vector>

#include "report/document.h"
#include "studies/pair_evaluation.h"
#include "studies/pair_ranking.h"

// Ranked pairs of speakers as sentences, tables, figures and a page.
namespace earmark::report {

struct PairStudy {
  std::vector<std::string> speakers{};
  std::vector<PairMeasure> measures{};
  std::vector<PairRanking> rankings{};  // one for each measure
  size_t listed = 0;                    // the measure that leads the report
  double share = 0;
  bool same_sex = false;
  std::vector<PairEvaluation> evaluations{};
  std::vector<std::string> cautions{};
};

std::vector<std::string> pair_findings(const PairStudy& study);

// The nearest pairs, the farthest, and the speakers who keep turning up in each.
std::vector<TextTable> pair_tables(const PairStudy& study, size_t measure);

enum class PairFigure : bool { false_accepts, min_dcf };
TextTable change_table(const PairEvaluation& evaluation, PairFigure figure);

std::vector<Figure> pair_figures(const PairStudy& study, size_t evaluation);
std::string pairs_page(const PairStudy& study, const std::string& command);

}  // namespace earmark::report
