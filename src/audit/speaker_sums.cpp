#include "audit/speaker_sums.h"

#include <algorithm>

#include "base/random.h"
#include "math/statistics.h"

namespace earmark {
namespace {

void add_cluster(std::vector<double>& total, const std::vector<double>& cluster) {
  std::ranges::transform(total, cluster, total.begin(), std::plus());
}

}  // namespace

std::span<double> SpeakerSums::next_speaker() {
  constexpr size_t kMostClusters = 400;
  if (clusters_.size() < kMostClusters) clusters_.emplace_back(size_);
  return clusters_[speakers_++ % kMostClusters];
}

std::vector<double> SpeakerSums::total() const {
  std::vector<double> total(size_);
  for (const auto& cluster : clusters_) add_cluster(total, cluster);
  return total;
}

std::vector<Measured> SpeakerSums::measure(const Statistics& statistics, const Resampling& resampling) const {
  std::vector<Measured> measured;
  for (const double value : statistics(total())) measured.push_back({value});
  if (clusters_.size() < SpeakerBootstrap::kLeastSpeakers || resampling.resamples == 0) return measured;

  Random random(resampling.seed);
  std::vector<std::vector<double>> drawn(measured.size());
  for (size_t resample = 0; resample < resampling.resamples; ++resample) {
    std::vector<double> total(size_);
    for (size_t i = 0; i < clusters_.size(); ++i) add_cluster(total, clusters_[random.below(clusters_.size())]);
    const std::vector<double> values = statistics(std::move(total));
    for (size_t i = 0; i < values.size(); ++i) {
      if (!std::isnan(values[i])) drawn[i].push_back(values[i]);
    }
  }
  const auto count = static_cast<double>(clusters_.size());
  const double tail = normal_cdf(-std::sqrt(count / (count - 1)) * t_reach(count - 1));
  for (size_t i = 0; i < measured.size(); ++i) {
    std::vector<double>& values = drawn[i];
    if (std::isnan(measured[i].value) || 10 * values.size() < 9 * resampling.resamples) continue;
    std::ranges::sort(values);
    const auto beyond = static_cast<size_t>(tail * static_cast<double>(values.size()));
    measured[i].interval = {std::min(measured[i].value, values[beyond]),
                            std::max(measured[i].value, values[values.size() - 1 - beyond])};
  }
  return measured;
}

}  // namespace earmark
