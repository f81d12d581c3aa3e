#include "audit/aging_sessions.h"

#include <algorithm>
#include <array>

namespace earmark {
namespace {

constexpr std::array<double, 7> kGapEdges = {0, 1, 3, 7.5, 15, 25, HUGE_VAL};
constexpr size_t kGapBands = kGapEdges.size() - 1;
constexpr size_t kOneSession = kGapBands;

size_t band_of(const DatedTrial& trial) {
  return trial.one_session ? kOneSession : std::ranges::upper_bound(kGapEdges, trial.gap) - kGapEdges.begin() - 1;
}

struct SpeakerBands {
  std::array<LineSums, kGapBands + 1> lines{};
  // The trials of one pair of sessions do not show how sessions vary.
  std::array<bool, kGapBands + 1> several_pairs{};

  SpeakerBands(const DatedTrials& trials, size_t speaker) {
    std::array<std::pair<uint32_t, uint32_t>, kGapBands + 1> first_pairs{};
    trials.for_each_of(speaker, [&](const DatedTrial& trial) {
      const size_t band = band_of(trial);
      const std::pair<uint32_t, uint32_t> sessions =
          std::minmax(trials.cast.recordings[trial.enrolled].session, trials.cast.recordings[trial.test].session);
      if (lines[band].count == 0) first_pairs[band] = sessions;
      several_pairs[band] = several_pairs[band] || sessions != first_pairs[band];
      lines[band].add(trial.gap, trial.score);
    });
  }
};

// The shortest band that shows session variability for a fair share of the speakers; kOneSession if none does.
size_t baseline_band(const std::vector<SpeakerBands>& speakers) {
  std::array<size_t, kGapBands> counts{};
  for (const SpeakerBands& speaker : speakers) {
    for (size_t band = 0; band < kGapBands; ++band) counts[band] += speaker.several_pairs[band] ? 1 : 0;
  }
  const size_t most = std::ranges::max(counts);
  return std::ranges::find_if(counts, [&](size_t count) { return count > 0 && 3 * count >= most; }) - counts.begin();
}

// Each band against the baseline, over the speakers who have both.
class BandDrops {
 public:
  BandDrops(const std::vector<SpeakerBands>& speakers, size_t baseline) {
    std::array<size_t, kGapBands + 1> paired{};
    for (const SpeakerBands& speaker : speakers) {
      const LineSums& base = speaker.lines[baseline];
      if (base.count == 0) continue;
      const std::span<double> sums = sums_.next_speaker();
      for (size_t band = 0; band <= kGapBands; ++band) {
        const LineSums& line = speaker.lines[band];
        const double weight =
            static_cast<double>(line.count * base.count) / static_cast<double>(line.count + base.count);
        sums[at(band, kWeight)] += weight;
        sums[at(band, kLonger)] += weight * (line.mean_x - base.mean_x);
        sums[at(band, kLower)] += weight * (base.mean_y - line.mean_y);
        paired[band] += line.count > 0 ? 1 : 0;
      }
      sums[kBaseGaps] += static_cast<double>(base.count) * base.mean_x;
      sums[kBaseTrials] += static_cast<double>(base.count);
      if (!speaker.several_pairs[baseline]) continue;
      sums[kSquares] += base.yy;
      sums[kFreedom] += static_cast<double>(base.count - 1);
    }
    for (size_t band = baseline + 1; band < kGapBands; ++band) {
      if (paired[band] >= std::min<size_t>(3, paired[baseline])) longer_.push_back(band);
    }
  }

  // Each band's drop, and then these.
  enum Statistic : uint8_t { kDeviation = kGapBands + 1, kBaseGap, kHorizon, kStatistics };

  std::vector<Measured> measure(const Resampling& resampling) const {
    return sums_.measure([this](const std::vector<double>& total) { return statistics(total); }, resampling);
  }

 private:
  enum Sum : uint8_t { kSquares, kFreedom, kBaseGaps, kBaseTrials, kSharedSums };
  enum BandSum : uint8_t { kWeight, kLonger, kLower, kBandSums };

  static size_t at(size_t band, BandSum sum) { return size_t{kSharedSums} + band * kBandSums + sum; }

  std::vector<double> statistics(const std::vector<double>& total) const {
    std::vector<double> found(kStatistics, NAN);
    found[kDeviation] = std::sqrt(total[kSquares] / total[kFreedom]);
    found[kBaseGap] = total[kBaseGaps] / total[kBaseTrials];
    if (!(found[kDeviation] > 0)) return found;
    const auto mean = [&](size_t band, BandSum sum) { return total[at(band, sum)] / total[at(band, kWeight)]; };
    std::vector<size_t> longer = longer_;
    std::erase_if(longer, [&](size_t band) { return total[at(band, kWeight)] == 0; });
    // The line from the baseline to the next band, carried back to a gap of zero.
    const double before = longer.empty() ? 0 : found[kBaseGap] * mean(longer[0], kLower) / mean(longer[0], kLonger);
    for (size_t band = 0; band <= kGapBands; ++band) found[band] = (before + mean(band, kLower)) / found[kDeviation];

    found[kHorizon] = HUGE_VAL;
    double last_gap = 0;
    double last_drop = 0;
    for (const size_t band : longer) {
      const double gap = found[kBaseGap] + mean(band, kLonger);
      if (found[band] >= 1) {
        found[kHorizon] = std::lerp(last_gap, gap, (1 - last_drop) / (found[band] - last_drop));
        break;
      }
      last_gap = gap;
      last_drop = found[band];
    }
    return found;
  }

  std::vector<size_t> longer_;  // the bands that enough speakers have
  SpeakerSums sums_{at(kGapBands + 1, kWeight)};
};

// They span the middle of every band, and no stray score.
Interval scores_to_draw(std::span<const GapDistribution> bands) {
  Interval scores{HUGE_VAL, -HUGE_VAL};
  for (const GapDistribution& band : bands) {
    if (band.trials.count == 0) continue;
    const double reach = 3 * std::sqrt(band.trials.yy / static_cast<double>(band.trials.count));
    scores = {std::min(scores.low, band.trials.mean_y - reach), std::max(scores.high, band.trials.mean_y + reach)};
  }
  return scores.high > scores.low ? scores : Interval{scores.low - 1, scores.low + 1};
}

}  // namespace

SessionVariability compare_with_sessions(const DatedTrials& trials, const Resampling& resampling) {
  constexpr size_t kBins = 32;
  SessionVariability found;
  std::vector<GapDistribution>& bands = found.distributions;
  for (size_t band = 0; band < kGapBands; ++band) bands.push_back({false, kGapEdges[band], kGapEdges[band + 1]});
  bands.push_back({true});
  std::vector<SpeakerBands> speakers;
  for (size_t speaker = 0; speaker < trials.speakers(); ++speaker) {
    const SpeakerBands& own = speakers.emplace_back(trials, speaker);
    for (size_t band = 0; band < bands.size(); ++band) {
      bands[band].trials.merge(own.lines[band]);
      bands[band].speakers += own.lines[band].count > 0 ? 1 : 0;
    }
  }
  if (const size_t baseline = baseline_band(speakers); baseline != kOneSession) {
    const std::vector<Measured> measured = BandDrops(speakers, baseline).measure(resampling);
    for (size_t band = 0; band < bands.size(); ++band) bands[band].drop = measured[band];
    found.deviation = measured[BandDrops::kDeviation].value;
    found.deviation_gap = measured[BandDrops::kBaseGap].value;
    found.horizon = measured[BandDrops::kHorizon];
  }

  const Interval scores = found.histogram_scores = scores_to_draw(bands);
  for (GapDistribution& band : bands) band.histogram.resize(kBins);
  for (size_t speaker = 0; speaker < trials.speakers(); ++speaker) {
    trials.for_each_of(speaker, [&](const DatedTrial& trial) {
      const double bin = kBins * (trial.score - scores.low) / (scores.high - scores.low);
      if (bin >= 0 && bin < kBins) ++bands[band_of(trial)].histogram[static_cast<size_t>(bin)];
    });
  }
  std::ranges::rotate(bands, bands.end() - 1);
  std::erase_if(bands, [](const GapDistribution& band) { return band.trials.count == 0; });
  return found;
}

}  // namespace earmark
