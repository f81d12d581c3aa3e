#include "decisions/review.h"

#include <algorithm>

#include "math/regression.h"
#include "math/statistics.h"

namespace earmark {
namespace {

std::array<float, 3> odds_terms(const AlertStanding& alert) {
  return {1, static_cast<float>(alert.margin), static_cast<float>(alert.difficulty)};
}

}  // namespace

AlertOdds::AlertOdds(std::span<const JudgedAlert> verdicts) : weights_{0, 2, 0}, learned_(verdicts.size() >= 10) {
  constexpr double kRidge = 0.5;
  if (verdicts.empty()) return;
  Matrix terms;
  for (const JudgedAlert& verdict : verdicts) terms.append(odds_terms(verdict.standing));
  const auto loss = [&](size_t i, double at) { return logistic_loss(at, verdicts[i].same, 1); };
  std::ranges::copy(fit_linear(terms, loss, weights_, kRidge), weights_.begin());
}

double AlertOdds::chance(const AlertStanding& alert) const { return logistic(dot(weights_, odds_terms(alert))); }

double AlertOdds::priority(const AlertStanding& alert) const {
  const double same = chance(alert);
  return 4 * same * (1 - same) * (1 + alert.difficulty);
}

}  // namespace earmark
