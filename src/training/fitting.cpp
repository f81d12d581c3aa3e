#include "training/fitting.h"

#include <set>

#include "scoring/fusion.h"

namespace earmark {

void fit_fusion_of(Model& model, PooledTrials& trials) {
  constexpr double kRidge = 0.002;
  const auto rows_of = [&](std::span<const CalibrationTrial> listed, const Matrix& scores) {
    Matrix rows(listed.size(), fusion_size(scores.columns()));
    for (size_t i = 0; i < listed.size(); ++i) fusion_row(scores.row(i), *listed[i].enrolled, *listed[i].test, rows.row(i));
    return rows;
  };
  const Matrix targets = rows_of(trials.targets, trials.target_scores);
  const Matrix nontargets = rows_of(trials.nontargets, trials.nontarget_scores);
  model.fusion = fit_fusion(targets, nontargets, kRidge);
  for (size_t i = 0; i < targets.rows(); ++i) trials.targets[i].score = static_cast<float>(fused(targets.row(i), model.fusion));
  for (size_t i = 0; i < nontargets.rows(); ++i) trials.nontargets[i].score = static_cast<float>(fused(nontargets.row(i), model.fusion));
}

void add_training_speakers(Model& model, std::span<const std::string> names) {
  std::set<std::string> all(model.training_speakers.begin(), model.training_speakers.end());
  all.insert(names.begin(), names.end());
  all.erase("");
  model.training_speakers.assign(all.begin(), all.end());
}

}  // namespace earmark
