#include "scoring/score_fusion.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/container.h"
#include "base/error.h"
#include "scoring/fusion.h"

namespace earmark {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScoreFusion, systems, centers, weights, weights_alone)

namespace {

constexpr std::string_view kKind = "fusion";
constexpr int kVersion = 1;

std::vector<float> fit_systems(const SystemScores& scores, std::span<const double> centers, size_t first, size_t count,
                               std::span<const Label> labels, const std::vector<bool>& chosen) {
  // A few weights need no more.
  constexpr size_t kMostOfClass = 300'000;
  std::array<Matrix, 2> classes;
  std::vector<float> row(count);
  for (const Label label : {Label::target, Label::nontarget}) {
    const size_t stride = static_cast<size_t>(std::ranges::count(labels, label)) / kMostOfClass + 1;
    for (size_t i = 0, seen = 0; i < labels.size(); ++i) {
      if (labels[i] != label || !chosen[i]) continue;
      for (size_t s = 0; s < count; ++s) row[s] = static_cast<float>(scores.columns[first + s][i] - centers[first + s]);
      if (all_finite(row) && seen++ % stride == 0) classes[label == Label::target ? 0 : 1].append(row);
    }
  }
  const size_t fewer = std::min(classes[0].rows(), classes[1].rows());
  if (fewer == 0)
    throw InputError("calibration needs same-speaker and different-speaker trials that every system scored");
  // Classes that happen not to overlap would otherwise give boundless ratios.
  return fit_fusion(classes[0], classes[1], 0.05 / static_cast<double>(fewer));
}

}  // namespace

ScoreFusion ScoreFusion::fit(const SystemScores& scores, std::span<const Label> labels,
                             const std::vector<bool>& chosen) {
  ScoreFusion fusion;
  for (const std::vector<double>& column : scores.columns) {
    const auto known = std::ranges::find_if(column, [](double score) { return std::isfinite(score); });
    fusion.centers.push_back(known == column.end() ? 0 : *known);
  }
  fusion.weights = fit_systems(scores, fusion.centers, 0, scores.columns.size(), labels, chosen);
  for (size_t s = 0; s < scores.columns.size(); ++s) {
    fusion.weights_alone.push_back(
        scores.columns.size() == 1 ? fusion.weights : fit_systems(scores, fusion.centers, s, 1, labels, chosen));
  }
  return fusion;
}

double ScoreFusion::llr(const SystemScores& scores, size_t trial) const {
  double together = weights.back();
  double alone = 0;
  size_t present = 0;
  for (size_t s = 0; s < centers.size(); ++s) {
    const double score = scores.columns[s][trial] - centers[s];
    if (!std::isfinite(score)) continue;
    together += weights[s] * score;
    alone += weights_alone[s][0] * score + weights_alone[s][1];
    ++present;
  }
  return present == centers.size() ? together : present == 0 ? NAN : alone / static_cast<double>(present);
}

std::string ScoreFusion::to_bytes() const {
  Container file{*this, {}};
  if (gap.learned()) file.header["gap"] = {{"weights", gap.weights}, {"longest_years", gap.longest_years}};
  return file.to_bytes(kKind, kVersion);
}

ScoreFusion ScoreFusion::from_bytes(std::string_view bytes, const std::string& name) try {
  const nlohmann::json header = Container::from_bytes(bytes, kKind, kVersion, name).header;
  auto fusion = header.get<ScoreFusion>();
  if (const auto gap = header.find("gap"); gap != header.end())
    fusion.gap = {gap->at("weights").get<std::vector<float>>(), gap->at("longest_years").get<float>()};
  const size_t count = fusion.systems.size();
  if (!fusion.gap.well_formed() || fusion.centers.size() != count || fusion.weights.size() != count + 1 ||
      fusion.weights_alone.size() != count ||
      std::ranges::any_of(fusion.weights_alone, [](const auto& own) { return own.size() != 2; })) {
    throw ModelError("{}: its parts do not fit together; calibrate again", name);
  }
  return fusion;
} catch (const nlohmann::json::exception& error) {
  throw ModelError("{}: its header is damaged: {}", name, error.what());
}

}  // namespace earmark
