#include "audit/dependence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "math/conjugate_gradient.h"

namespace earmark {

double dot(const Variances& a, const Variances& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

void VarianceEquations::add(const VarianceEquations& other, double sign) {
  for (size_t i = 0; i < kEffects; ++i) {
    for (size_t j = 0; j < kEffects; ++j) factors[i][j] += sign * other.factors[i][j];
    of_values[i] += sign * other.of_values[i];
    of_errors[i] += sign * other.of_errors[i];
  }
}

Variances VarianceEquations::solve(const Variances& sums) const {
  for (std::array<bool, kEffects> dropped{};;) {
    auto rows = factors;
    Variances variances = sums;
    std::array<bool, kEffects> unused = dropped;
    // Sessions come first, so that what is in doubt goes to the effect that more trials share.
    for (size_t i = 0; i < kEffects; ++i) {
      unused[i] = unused[i] || !(rows[i][i] > 1e-6 * factors[i][i] + 1e-9);
      for (size_t other = 0; other < kEffects && !unused[i]; ++other) {
        if (other == i) continue;
        const double ratio = rows[other][i] / rows[i][i];
        for (size_t j = 0; j < kEffects; ++j) rows[other][j] -= ratio * rows[i][j];
        variances[other] -= ratio * variances[i];
      }
    }
    for (size_t i = 0; i < kEffects; ++i) variances[i] = unused[i] ? 0 : variances[i] / rows[i][i];
    const auto* least = std::ranges::min_element(variances);
    if (!(*least < 0)) return variances;
    dropped[least - variances.begin()] = true;
  }
}

DependentScores::DependentScores(std::span<const Observation> observations, const Cast& cast, size_t speaker)
    : cast_(&cast), speaker_(speaker), observations_(observations.begin(), observations.end()) {
  const auto first = static_cast<uint32_t>(cast.speaker_starts[speaker]);
  const auto end = static_cast<uint32_t>(cast.speaker_starts[speaker + 1]);
  const auto session_of = [&](uint32_t recording) {
    return cast.recordings[recording].session - cast.recordings[first].session;
  };
  firsts_[kRecording] = session_of(end - 1) + 1;
  firsts_[kTrial] = firsts_[kPair] = firsts_[kRecording] + end - first;
  levels_.reserve(size());
  for (const Observation& observation : observations_) {
    Levels levels{{firsts_[kPair] + observation.pair}, 1};
    firsts_[kTrial] = std::max(firsts_[kTrial], levels.numbers[0] + 1);
    for (const uint32_t recording : observation.recordings) {
      if (recording == kNoIndex) continue;
      for (const uint32_t level : {session_of(recording), firsts_[kRecording] + recording - first}) {
        if (!std::ranges::contains(levels, level)) levels.numbers[levels.count++] = level;
      }
    }
    levels_.push_back(levels);
  }
  counts_ = sum_by_level(std::vector<double>(size(), 1));
}

std::vector<double> DependentScores::sum_by_level(const std::vector<double>& values) const {
  std::vector<double> sums(firsts_[kTrial]);
  for (size_t i = 0; i < size(); ++i) {
    for (const uint32_t level : levels_[i]) sums[level] += values[i];
  }
  return sums;
}

Variances DependentScores::squares_by_effect(const std::vector<double>& of_levels) const {
  Variances squares{};
  for (uint32_t level = 0; level < of_levels.size(); ++level)
    squares[effect_of(level)] += of_levels[level] * of_levels[level];
  return squares;
}

size_t DependentScores::levels_in_use(Effect effect) const {
  return std::count_if(counts_.data() + firsts_[effect], counts_.data() + firsts_[effect + 1],
                       [](double count) { return count > 0; });
}

bool DependentScores::one_level_has_all(Effect effect) const {
  return std::count(counts_.data() + firsts_[effect], counts_.data() + firsts_[effect + 1], size()) > 0;
}

uint32_t DependentScores::recording_of(Effect effect, uint32_t level) const {
  auto recording = static_cast<uint32_t>(cast_->speaker_starts[speaker_]);
  if (effect == kRecording) return recording + level - firsts_[kRecording];
  for (const uint32_t session = cast_->recordings[recording].session + level;
       cast_->recordings[recording].session < session;)
    ++recording;
  return recording;
}

// A contrast weighs each observation by whether it is in the level, less the level's share of them all. Its variance
// has, for each effect, the squared sums of those weights over that effect's levels.
template <typename Visit>
void DependentScores::for_each_contrast(Effect effect, Visit visit) const {
  const uint32_t first = effect == kTrial ? 0 : firsts_[effect];
  const size_t levels = effect == kTrial ? size() : firsts_[effect + 1] - first;
  std::vector<uint32_t> ends(levels + 1);
  for (size_t i = 0; i < levels; ++i)
    ends[i + 1] = ends[i] + (effect == kTrial ? 1 : static_cast<uint32_t>(counts_[first + i]));
  std::vector<uint32_t> members(ends.back());
  double values = 0;
  double errors = 0;
  for (uint32_t i = 0; i < size(); ++i) {
    values += observations_[i].value;
    errors += observations_[i].error_share;
    if (effect == kTrial) members[ends[i]++] = i;
    for (const uint32_t level : levels_[i]) {
      if (effect_of(level) == effect) members[ends[level - first]++] = i;
    }
  }

  const Variances squared_counts = squares_by_effect(counts_);
  std::vector<double> shared(counts_.size());
  for (uint32_t level = 0, begin = 0; level < levels; begin = ends[level++]) {
    const std::span inside(members.data() + begin, members.data() + ends[level]);
    if (inside.empty() || inside.size() == size()) continue;
    const double share = static_cast<double>(inside.size()) / size();
    Contrast contrast{effect, first + level, inside.size(), -share * values, -share * errors, {}};
    for (const uint32_t i : inside) {
      contrast.of_values += observations_[i].value;
      contrast.of_errors += observations_[i].error_share;
      for (const uint32_t other : levels_[i]) {
        contrast.factors[effect_of(other)] += 2 * (shared[other]++ - share * counts_[other]) + 1;
      }
    }
    for (const uint32_t i : inside) {
      for (const uint32_t other : levels_[i]) shared[other] = 0;
    }
    for (size_t i = 0; i < kTrial; ++i) contrast.factors[i] += share * share * squared_counts[i];
    contrast.factors[kTrial] = inside.size() * (1 - share);
    visit(contrast);
  }
}

VarianceEquations DependentScores::equations(std::vector<Contrast>& own_contrasts) const {
  own_contrasts.clear();
  VarianceEquations equations;
  for (const Effect effect : {kRecording, kSession, kPair, kTrial}) {
    for_each_contrast(effect, [&](const Contrast& contrast) {
      if (effect <= kRecording) own_contrasts.push_back(contrast);
      // Each contrast has the same say, however many trials it rests on.
      const double weight = 1 / dot(contrast.factors, {1, 1, 1, 1});
      for (size_t i = 0; i < kEffects; ++i) equations.factors[effect][i] += weight * contrast.factors[i];
      equations.of_values[effect] += weight * contrast.of_values * contrast.of_values;
      equations.of_errors[effect] += weight * contrast.of_errors * contrast.of_errors;
    });
  }
  return equations;
}

// Any weights give an honest variance, so these need only be nearly the best.
std::vector<double> DependentScores::best_weights(Variances variances) const {
  variances[kTrial] = std::max({variances[kTrial], 0.05 * dot(variances, {1, 1, 1, 1}), 1e-12});
  const auto multiply = [&](const std::vector<double>& x, std::vector<double>& out) {
    std::vector<double> sums = sum_by_level(x);
    for (uint32_t level = 0; level < sums.size(); ++level) sums[level] *= variances[effect_of(level)];
    for (size_t i = 0; i < size(); ++i) {
      double sum = variances[kTrial] * x[i];
      for (const uint32_t level : levels_[i]) sum += sums[level];
      out[i] = sum;
    }
  };
  std::vector<double> weights = conjugate_gradient(multiply, std::vector<double>(size(), 1), 1e-2, 30);
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= total;
  return weights;
}

std::vector<double> DependentScores::weights_by_trials() const {
  double total = 0;
  for (const Observation& observation : observations_) total += observation.trials;
  std::vector<double> weights(size());
  for (size_t i = 0; i < size(); ++i) weights[i] = observations_[i].trials / total;
  return weights;
}

DependentScores::Mean DependentScores::mean(const std::vector<double>& weights) const {
  Mean mean{0, squares_by_effect(sum_by_level(weights))};
  for (size_t i = 0; i < size(); ++i) {
    mean.value += weights[i] * observations_[i].value;
    mean.factors[kTrial] += weights[i] * weights[i];
  }
  return mean;
}

std::vector<uint32_t> DependentScores::weightiest_sessions(const std::vector<double>& weights, double typical,
                                                           size_t count) const {
  std::vector<double> pulls(size());
  for (size_t i = 0; i < size(); ++i) pulls[i] = weights[i] * (observations_[i].value - typical);
  pulls = sum_by_level(pulls);
  std::vector<uint32_t> sessions;
  for (uint32_t level = 0; level < firsts_[kRecording]; ++level) {
    if (counts_[level] > 0) sessions.push_back(level);
  }
  std::ranges::sort(sessions, {}, [&](uint32_t level) { return -pulls[level]; });
  sessions.resize(std::min(count, sessions.size()));
  return sessions;
}

DependentScores DependentScores::without(uint32_t level) const {
  std::vector<Observation> kept;
  for (size_t i = 0; i < size(); ++i) {
    if (std::ranges::find(levels_[i], level) == levels_[i].end()) kept.push_back(observations_[i]);
  }
  return {kept, *cast_, speaker_};
}

}  // namespace earmark
