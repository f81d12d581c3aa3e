#include "scoring/cohort.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "math/regression.h"
#include "math/statistics.h"

namespace earmark {
namespace {

size_t neighbors_among(size_t members) { return std::max(members / 10, std::clamp<size_t>(members / 5, 1, 100)); }

struct Neighborhood {
  std::vector<bool> is_self;  // by owner
  Placement placement;
};

// Each voice is placed on its own, with no product over a batch: a last bit that varied could swap a neighbor.
Neighborhood center_on_neighbors(const Cohort& cohort, std::span<const float> embedding,
                                 const Cohort::IsSelf& is_self) {
  const Matrix& members = cohort.members;
  constexpr double kPull = 0.8;
  std::vector<std::pair<float, size_t>> ranked(members.rows());
  for (size_t m = 0; m < ranked.size(); ++m) ranked[m] = {static_cast<float>(-dot(embedding, members.row(m))), m};
  const size_t wanted = neighbors_among(members.rows());
  // Enough for the neighbors, unless most of the near members are the voice itself.
  const auto near_end = ranked.begin() + static_cast<ptrdiff_t>(std::min(ranked.size(), 2 * wanted));
  std::ranges::nth_element(ranked, near_end);
  std::sort(ranked.begin(), near_end);

  Neighborhood found{std::vector<bool>(members.rows()), {.centered = {embedding.begin(), embedding.end()}}};
  std::vector<float> sum(embedding.size());
  size_t count = 0;
  for (auto next = ranked.begin(); next != ranked.end() && count < wanted; ++next) {
    if (next == near_end) std::sort(near_end, ranked.end());
    const size_t owner = cohort.owner(next->second);
    found.is_self[owner] = found.is_self[owner] || is_self(next->second, -next->first);
    if (found.is_self[owner]) continue;
    add_scaled(sum, members.row(next->second), 1);
    ++count;
  }
  scale(sum, 1.0 / static_cast<double>(std::max<size_t>(1, count)));
  found.placement.closeness = static_cast<float>(dot(sum, embedding));
  add_scaled(found.placement.centered, sum, -kPull);
  normalize(found.placement.centered);
  return found;
}

auto closeness_terms(const Traits& voice) {
  return std::array{1.0F,          voice.brief,    voice.narrow, voice.thin,
                    voice.thinner, voice.thinnest, voice.noisy,  voice.noisier};
}

UsualCloseness fit_closeness(std::span<const Traits> traits, std::span<const float> closeness) {
  Matrix terms;
  for (const Traits& member : traits) terms.append(closeness_terms(member));
  const auto squared_error = [&](size_t i, double at) {
    return Loss{std::pow(at - closeness[i], 2) / 2, at - closeness[i], 1};
  };
  UsualCloseness usual;
  std::ranges::copy(fit_linear(terms, squared_error, usual.weights, 0.01), usual.weights.begin());
  std::vector<float> errors(traits.size());
  for (size_t m = 0; m < errors.size(); ++m)
    errors[m] = static_cast<float>(dot(terms.row(m), usual.weights) - closeness[m]);
  usual.deviation = static_cast<float>(moments(errors).deviation);
  return usual;
}

}  // namespace

Placement Cohort::place(std::span<const float> embedding, const IsSelf& is_self) const {
  constexpr double kLeastDeviation = 0.01;
  Neighborhood near = center_on_neighbors(*this, embedding, is_self);
  std::vector<float> scores;
  for (size_t m = 0; m < members.rows(); ++m) {
    if (!near.is_self[owner(m)])
      scores.push_back(static_cast<float>(dot(near.placement.centered, centered_members.row(m))));
  }
  const size_t count = std::min(scores.size(), neighbors_among(members.rows()));
  std::ranges::nth_element(scores, scores.begin() + static_cast<ptrdiff_t>(count), std::greater());
  const Moments highest = moments(std::span(scores).first(count));
  near.placement.mean = static_cast<float>(highest.mean);
  near.placement.deviation = static_cast<float>(std::max(kLeastDeviation, highest.deviation));
  return near.placement;
}

bool Cohort::covers(const Placement& placement, const Traits& voice) const {
  const auto is_child = [](const Traits& member) { return member.child > 0.5F; };
  constexpr ptrdiff_t kFewestChildrenPercent = 8;
  return placement.closeness >= least_closeness &&
         (!is_child(voice) ||
          100 * std::ranges::count_if(traits, is_child) >= kFewestChildrenPercent * std::ssize(traits));
}

float Cohort::strangeness(const Placement& placement, const Traits& voice) const {
  if (usual_closeness.deviation == 0) return 0;
  // A few words are far from everything, so a strange voice would not stand out. They count as somewhat strange.
  const double unseen = 0.8 * ramp(voice.brief, 0.7, 0.9);
  return static_cast<float>((dot(closeness_terms(voice), usual_closeness.weights) - placement.closeness) /
                                usual_closeness.deviation +
                            unseen);
}

void Cohort::center(const std::function<IsSelf(size_t member)>& is_self_of, int threads) {
  centered_members = Matrix(members.rows(), members.columns());
  std::vector<float> closeness(members.rows());
  parallel_for(members.rows(), threads, [&](size_t m) {
    const Placement placement = center_on_neighbors(*this, members.row(m), is_self_of(m)).placement;
    std::ranges::copy(placement.centered, centered_members.row(m).begin());
    closeness[m] = placement.closeness;
  });
  least_closeness = quantile(closeness, 0.005);
  usual_closeness = fit_closeness(traits, closeness);
}

Cohort Cohort::without(const std::function<bool(size_t member)>& is_left_out) const {
  Cohort rest{.least_closeness = least_closeness};
  std::map<uint32_t, uint32_t> renumbered;
  for (size_t m = 0; m < members.rows(); ++m) {
    if (is_left_out(m)) continue;
    rest.members.append(members.row(m));
    rest.centered_members.append(centered_members.row(m));
    rest.traits.push_back(traits[m]);
    if (!owners.empty()) rest.owners.push_back(renumbered.try_emplace(owners[m], renumbered.size()).first->second);
  }
  return rest;
}

double normalized_score(const Placement& a, const Placement& b) {
  const double cosine = dot(a.centered, b.centered);
  return ((cosine - a.mean) / a.deviation + (cosine - b.mean) / b.deviation) / 2;
}

}  // namespace earmark
