#include "scoring/normalizer.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "math/statistics.h"

namespace earmark {
namespace {

Spread spread_of(std::vector<float> scores, size_t top) {
  if (top > 0 && top < scores.size()) {
    std::ranges::nth_element(scores, scores.begin() + static_cast<ptrdiff_t>(top), std::greater());
    scores.resize(top);
  }
  const Moments found = moments(scores);
  return {static_cast<float>(found.mean), static_cast<float>(std::max(1e-6, found.deviation))};
}

}  // namespace

std::vector<Spread> Normalizer::of_model(std::span<const float> scores, std::optional<float> own_mean) const {
  constexpr size_t kFewestOfChannel = 5;
  std::vector<Spread> spreads = {spread_of({scores.begin(), scores.end()}, kind == Norm::adaptive ? top : 0)};
  if (kind == Norm::f) {
    // A speaker's few recordings are trusted as far as the mean of everyone's.
    const float client_mean = (own_mean.value_or(target_mean) + target_mean) / 2;
    spreads[0].unit = std::max(spreads[0].unit, client_mean - spreads[0].center);
  }
  for (uint32_t channel = 1; kind == Norm::h && channel <= std::ranges::max(channels); ++channel) {
    std::vector<float> alike;
    for (size_t m = 0; m < scores.size(); ++m) {
      if (channels[m] == channel) alike.push_back(scores[m]);
    }
    spreads.push_back(alike.size() < kFewestOfChannel ? spreads[0] : spread_of(alike, 0));
  }
  return spreads;
}

Spread Normalizer::of_test(std::span<const float> scores) const {
  std::vector<float> own(scores.begin(), scores.end());
  for (size_t m = 0; kind == Norm::zt && m < own.size(); ++m) own[m] = member_spreads[m](own[m]);
  return spread_of(std::move(own), kind == Norm::adaptive ? top : 0);
}

float Normalizer::operator()(float score, std::span<const Spread> model, Spread test, uint32_t channel) const {
  switch (kind) {
    case Norm::none:
      return score;
    case Norm::t:
      return test(score);
    case Norm::zt:
      return test(model[0](score));
    case Norm::s:
    case Norm::adaptive:
      return (model[0](score) + test(score)) / 2;
    default:
      return model[channel < model.size() ? channel : kAnyChannel](score);
  }
}

}  // namespace earmark
