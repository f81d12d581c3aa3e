#include "training/fitting.h"

#include <algorithm>
#include <set>
#include <utility>

#include "scoring/fusion.h"

namespace earmark {

void fit_fusion_of(Model& model, PooledTrials& trials) {
  constexpr double kRidge = 0.002;
  std::vector<float> proportions;
  proportions.reserve(model.systems.size());
  for (const System& system : model.systems) proportions.push_back(static_cast<float>(system.recipe().clean_weight));
  const bool proportioned = dot(proportions, proportions) > 0;
  // With set proportions, the first clean column holds their sum, and the others nothing.
  const auto rows_of = [&](std::span<const CalibrationTrial> listed, const Matrix& scores) {
    Matrix rows(listed.size(), fusion_size(scores.columns()));
    for (size_t i = 0; i < listed.size(); ++i) {
      const std::span<float> row = rows.row(i);
      fusion_row(scores.row(i), *listed[i].enrolled, *listed[i].test, row);
      if (proportioned) row[0] *= proportions[0];
      for (size_t s = 1; proportioned && s < proportions.size(); ++s)
        row[0] += proportions[s] * std::exchange(row[kTrialKinds * s], 0);
    }
    return rows;
  };
  const Matrix targets = rows_of(trials.targets, trials.target_scores);
  const Matrix nontargets = rows_of(trials.nontargets, trials.nontarget_scores);
  std::vector<float> weights = fit_fusion(targets, nontargets, kRidge);
  // Where a lone system tells nothing, a higher score must still not count against.
  for (size_t kind = 0; proportions.size() == 1 && kind < kTrialKinds; ++kind)
    weights[kind] = std::max(0.0F, weights[kind]);
  model.fusion = weights;
  for (size_t s = 0; proportioned && s < proportions.size(); ++s)
    model.fusion[kTrialKinds * s] = weights[0] * proportions[s];
  for (size_t i = 0; i < targets.rows(); ++i)
    trials.targets[i].score = static_cast<float>(fused(targets.row(i), weights));
  for (size_t i = 0; i < nontargets.rows(); ++i)
    trials.nontargets[i].score = static_cast<float>(fused(nontargets.row(i), weights));
}

void add_training_speakers(Model& model, std::span<const std::string> names) {
  std::set<std::string> all(model.training_speakers.begin(), model.training_speakers.end());
  all.insert(names.begin(), names.end());
  all.erase("");
  model.training_speakers.assign(all.begin(), all.end());
}

}  // namespace earmark
