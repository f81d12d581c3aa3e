#include "studies/difficulty_learner.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "math/regression.h"
#include "math/statistics.h"

namespace earmark {
namespace {

Learner with_scales(const Matrix& features, bool ranked) {
  constexpr size_t kRanks = 65;
  Learner learner{Matrix(features.columns(), ranked ? kRanks : 2), ranked};
  const Matrix by_feature = transpose(features);
  for (size_t f = 0; f < by_feature.rows(); ++f) {
    std::vector<float> known;
    std::ranges::copy_if(by_feature.row(f), std::back_inserter(known),
                         [](float value) { return std::isfinite(value); });
    if (known.empty()) continue;
    const std::span<float> scale = learner.scales.row(f);
    for (size_t n = 0; ranked && n < kRanks; ++n) scale[n] = quantile(known, static_cast<double>(n) / (kRanks - 1));
    if (ranked) continue;
    const auto [mean, deviation] = moments(known);
    scale[0] = static_cast<float>(mean);
    scale[1] = static_cast<float>(deviation > 1e-6 * std::abs(mean) ? deviation : 0);
  }
  return learner;
}

// Either way to a mean of 0 and a deviation of 1.
std::vector<float> scaled_for(const Learner& learner, std::span<const float> features) {
  // No feature is trusted further out than training saw it.
  constexpr float kFarthest = 4;
  std::vector<float> scaled(features.size());
  for (size_t f = 0; f < scaled.size(); ++f) {
    const std::span<const float> scale = learner.scales.row(f);
    if (!std::isfinite(features[f])) continue;
    if (learner.ranked) {
      const auto [low, high] = std::ranges::equal_range(scale, features[f]);
      const auto rank = static_cast<float>((low - scale.begin()) + (high - scale.begin())) / 2;
      scaled[f] = (rank / static_cast<float>(scale.size()) - 0.5F) * std::sqrt(12.0F);
    } else if (scale[1] > 0) {
      scaled[f] = std::clamp((features[f] - scale[0]) / scale[1], -kFarthest, kFarthest);
    }
  }
  return scaled;
}

}  // namespace

double Learner::operator()(std::span<const float> features) const {
  return normal_cdf(machine(scaled_for(*this, features)));
}

Learner learn_by_ridge(const Lessons& lessons, std::span<const size_t> trusted) {
  constexpr size_t kFolds = 5;
  constexpr float kSpared = 10;
  Learner learner = with_scales(lessons.features, false);
  const size_t width = lessons.features.columns();
  std::vector<float> freedom(width + 1, 1);
  for (const size_t f : trusted) freedom[f] = kSpared;
  freedom[width] = 100;
  Matrix rows;
  std::vector<double> goals;
  for (size_t i = 0; i < lessons.places.size(); ++i) {
    std::vector<float> row = scaled_for(learner, lessons.features.row(i));
    row.push_back(1);
    scale(row, freedom);
    rows.append(row);
    goals.push_back(normal_upper_quantile(1 - lessons.places[i]));
  }
  const auto fit = [&](double ridge, size_t held_out) {
    const auto loss = [&](size_t i, double at) {
      return square_loss(at, goals[i],
                         lessons.speakers[i] % kFolds == held_out ? 0 : 1.0 / static_cast<double>(goals.size()));
    };
    return fit_linear(rows, loss, std::vector<float>(width + 1), ridge);
  };
  // A weaker ridge has to earn its place.
  constexpr double kLeastGain = 0.99;
  std::pair<double, double> best{HUGE_VAL, 1};
  for (const double ridge : {3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003}) {
    double error = 0;
    for (size_t fold = 0; fold < kFolds; ++fold) {
      const std::vector<float> weights = fit(ridge, fold);
      for (size_t i = 0; i < goals.size(); ++i)
        error += lessons.speakers[i] % kFolds == fold ? std::pow(dot(rows.row(i), weights) - goals[i], 2) : 0;
    }
    if (error < kLeastGain * best.first) best = {error, ridge};
  }
  std::vector<float> weights = fit(best.second, kFolds);
  // Half the speakers are to fall on each side of one half, however skewed the features are.
  std::vector<float> fitted(goals.size());
  for (size_t i = 0; i < fitted.size(); ++i) fitted[i] = static_cast<float>(dot(rows.row(i), weights));
  scale(weights, freedom);
  const float bias = weights.back() - quantile(fitted, 0.5);
  weights.pop_back();
  learner.machine = {1, Matrix(width, weights), {1}, bias};
  return learner;
}

Learner learn_by_svm(const Lessons& lessons, double share, int degree, bool ranked) {
  constexpr size_t kMostLessons = 10'000;
  const size_t stride = 1 + lessons.places.size() / kMostLessons;
  // Many lessons from one speaker are to weigh as one.
  const double cost = static_cast<double>(std::set(lessons.speakers.begin(), lessons.speakers.end()).size() * stride) /
                      static_cast<double>(lessons.places.size());
  Learner learner = with_scales(lessons.features, ranked);
  Matrix examples;
  std::vector<bool> difficult;
  for (size_t i = 0; i < lessons.places.size(); i += stride) {
    if (lessons.places[i] >= share && lessons.places[i] <= 1 - share) continue;
    examples.append(scaled_for(learner, lessons.features.row(i)));
    difficult.push_back(lessons.places[i] > 0.5);
  }
  if (std::ranges::count(difficult, true) == 0 || std::ranges::count(difficult, false) == 0) return {};
  learner.machine = train_svm(examples, difficult, degree, cost);
  return learner;
}

}  // namespace earmark
