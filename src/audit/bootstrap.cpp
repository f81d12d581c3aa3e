#include "audit/bootstrap.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "base/random.h"
#include "math/scan_kernels.h"

namespace earmark {

uint32_t SpeakerBootstrap::Tally::add_row(uint32_t test_speaker) {
  partners_.push_back(test_speaker);
  cells_.resize(std::max(cells_.size(), partners_.size() * sums_));
  return static_cast<uint32_t>(partners_.size() - 1);
}

SpeakerBootstrap::SpeakerBootstrap(size_t speakers, size_t resamples, uint64_t seed, int threads)
    : speakers_(speakers), width_(resamples + 1), threads_(threads), weights_((speakers + 1) * width_) {
  Random random(seed);
  std::vector<float> drawn(speakers, 1);
  for (size_t resample = 0; resample < width_; ++resample) {
    for (size_t i = 0; i < speakers; ++i) weights_[i * width_ + resample] = std::exchange(drawn[i], 0);
    for (size_t i = 0; i < speakers; ++i) ++drawn[random.below(speakers)];
    weights_[speakers * width_ + resample] = 1;
  }
}

// All the resamples at once: the work is one row of weights for each pair of speakers and sum, not for each trial.
void SpeakerBootstrap::weigh(size_t speaker, Tally& tally, Sums& sums) const {
  std::vector<size_t> ends(sums.size() + 1);
  for (const auto [sum, row] : tally.touched_) ++ends[sum + 1];
  for (size_t i = 1; i < ends.size(); ++i) ends[i] += ends[i - 1];
  std::vector<uint32_t> rows(tally.touched_.size());
  for (const auto [sum, row] : tally.touched_) rows[ends[sum]++] = row;

  std::vector<float> partial(width_);
  const float* own = &weights_[speaker * width_];
  for (size_t sum = 0, next = 0; sum < sums.size(); ++sum) {
    if (next == ends[sum]) continue;
    for (; next < ends[sum]; ++next) {
      const size_t partner = tally.partners_[rows[next]];
      kernels::add_scaled(&weights_[(partner == speaker ? speakers_ : partner) * width_],
                          std::exchange(tally.cells_[rows[next] * sums.size() + sum], 0), width_, partial.data());
    }
    double* total = sums[sum].data();
    for (size_t i = 0; i < width_; ++i) total[i] += own[i] * partial[i];
    std::ranges::fill(partial, 0);
  }
  for (const uint32_t partner : tally.partners_) tally.rows_[partner] = kNoIndex;
  tally.partners_.clear();
  tally.touched_.clear();
}

SpeakerBootstrap::Sums SpeakerBootstrap::sum_by_speaker(size_t sums,
                                                        const std::function<void(size_t, Tally&)>& describe) const {
  // A fixed number, merged in order, so that the result does not depend on the threads.
  constexpr size_t kShares = 8;
  Sums totals(sums, std::vector<double>(width_));
  parallel_in_order(
      kShares, threads_, threads_,
      [&](size_t share) {
        Sums of_share(sums, std::vector<double>(width_));
        Tally tally(speakers_, sums);
        for (size_t speaker = share; speaker < speakers_; speaker += kShares) {
          describe(speaker, tally);
          weigh(speaker, tally, of_share);
        }
        return of_share;
      },
      [&](size_t, const Sums& of_share) {
        for (size_t sum = 0; sum < sums; ++sum) {
          std::ranges::transform(totals[sum], of_share[sum], totals[sum].begin(), std::plus());
        }
      });
  return totals;
}

std::optional<Interval> percentile_interval(std::vector<double> values, double estimate) {
  const size_t resamples = values.size() - 1;
  const double shift = estimate - std::exchange(values[0], NAN);
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (!std::isfinite(shift) || values.size() < 0.9 * resamples) return std::nullopt;
  kernels::sort(values);
  return Interval{std::min(estimate, sorted_quantile(values, 0.025) + shift),
                  std::max(estimate, sorted_quantile(values, 0.975) + shift)};
}

Interval widened_for_rate(Interval interval, double rate, size_t trials) {
  const double pull = 1.96 * 1.96 / trials;
  const double center = (rate + pull / 2) / (1 + pull);
  const double reach = std::sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull);
  return {std::clamp(std::min(interval.low, center - reach), 0.0, rate),
          std::clamp(std::max(interval.high, center + reach), rate, 1.0)};
}

}  // namespace earmark
