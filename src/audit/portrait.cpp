#include "audit/portrait.h"

#include <algorithm>

namespace earmark {

Histograms histograms_of(const std::vector<double>& targets, const std::vector<double>& nontargets) {
  constexpr size_t kMostSampled = 50'000;
  Histograms histograms{HUGE_VAL, -HUGE_VAL, {}};
  std::vector<double> sample;
  for (const auto* scores : {&targets, &nontargets}) {
    sample.clear();
    for (size_t i = 0; i < scores->size(); i += scores->size() / kMostSampled * 2 + 1) sample.push_back((*scores)[i]);
    std::ranges::sort(sample);
    const double reach = 3 * (sorted_quantile(sample, 0.9) - sorted_quantile(sample, 0.1));
    const double middle = sorted_quantile(sample, 0.5);
    const double far = reach > 0 ? reach : HUGE_VAL;
    histograms.low = std::min(histograms.low, std::max(middle - far, sorted_quantile(sample, 0.0002)));
    histograms.high = std::max(histograms.high, std::min(middle + far, sorted_quantile(sample, 0.9998)));
  }
  if (histograms.low == histograms.high) histograms.high += 1;

  // Rounded scores need a whole number of their steps in each bin, or the bars would make a comb.
  double step = HUGE_VAL;
  for (size_t i = 1; i < sample.size(); ++i) {
    if (sample[i] > sample[i - 1]) step = std::min(step, sample[i] - sample[i - 1]);
  }
  size_t bins = std::clamp<size_t>(3 * std::cbrt(std::min(targets.size(), nontargets.size())), 20, 70);
  if (const double width = (histograms.high - histograms.low) / bins; step > width / 50 && std::isfinite(step)) {
    const double whole = step * std::ceil(width / step);
    histograms.low = sample[0] + (std::floor((histograms.low - sample[0]) / step) - 0.5) * step;
    bins = static_cast<size_t>((histograms.high - histograms.low) / whole) + 1;
    histograms.high = histograms.low + bins * whole;
  }
  const double per_unit = bins / (histograms.high - histograms.low);
  for (size_t kind = 0; kind < 2; ++kind) {
    histograms.counts[kind].resize(bins);
    for (const double score : kind == 0 ? targets : nontargets) {
      ++histograms
            .counts[kind][static_cast<size_t>(std::fmin(std::fmax((score - histograms.low) * per_unit, 0), bins - 1))];
    }
  }
  return histograms;
}

ScoreMatrix matrix_of(const SpeakerTrials& trials, const Profile& profile, const Grouping* sex) {
  constexpr size_t kMostLines = 48;
  constexpr size_t kBands = 30;
  const Cast& cast = trials.cast;
  const auto is_used = [&](size_t i) {
    const auto count = [](const RecordingTallies& tallies) {
      return tallies.targets.trials + tallies.nontargets.trials;
    };
    return count(profile.as_enrolled[i]) + count(profile.as_test[i]) > 0;
  };
  std::vector<uint32_t> speakers;
  size_t recordings = 0;
  for (uint32_t i = 0; i < cast.speaker_starts.back(); ++i) {
    if (!is_used(i)) continue;
    ++recordings;
    if (speakers.empty() || speakers.back() != cast.speaker_of(i)) speakers.push_back(cast.speaker_of(i));
  }
  const auto sex_of = [&](uint32_t i) {
    return sex == nullptr || sex->of_speaker.empty() || sex->values.size() > kMostSexes ? 0 : sex->of_speaker[i];
  };
  std::ranges::stable_sort(speakers, {}, [&](uint32_t i) {
    const double mean = std::fmax(profile.roles[kLamb].means[i], profile.roles[kWolf].means[i]);
    return std::pair(sex_of(i), std::fmax(mean, -HUGE_VAL));
  });

  using enum ScoreMatrix::Unit;
  ScoreMatrix matrix{recordings <= kMostLines && cast.has_ids ? recording
                     : speakers.size() <= kMostLines          ? speaker
                                                              : band};
  std::vector<uint32_t> lines(cast.recordings.size());
  for (size_t place = 0; place < speakers.size(); ++place) {
    bool first = true;
    for (uint32_t i = cast.speaker_starts[speakers[place]]; i < cast.speaker_starts[speakers[place] + 1]; ++i) {
      if (!is_used(i)) continue;
      const bool new_band = place == 0 || matrix.lines.back().speakers * kBands >= speakers.size() ||
                            sex_of(speakers[place]) != sex_of(speakers[place - 1]);
      if (matrix.unit == recording || (first && (matrix.unit == speaker || new_band)))
        matrix.lines.push_back({speakers[place], i, 0});
      matrix.lines.back().speakers += std::exchange(first, false) ? 1 : 0;
      lines[i] = matrix.lines.size() - 1;
    }
  }
  matrix.cells.resize(matrix.lines.size() * matrix.lines.size());
  for (const ClassScores* of_class : {&trials.targets, &trials.nontargets}) {
    // A band's own cell would mix the two classes.
    if (matrix.unit == band && of_class == &trials.targets) continue;
    of_class->for_each([&](size_t i, uint32_t enrolled, uint32_t test) {
      matrix.cells[lines[enrolled] * matrix.lines.size() + lines[test]].add(of_class->scores[i], false);
    });
  }
  return matrix;
}

}  // namespace earmark
