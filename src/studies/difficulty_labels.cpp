#include "studies/difficulty_labels.h"

#include <algorithm>

namespace earmark {

DifficultyLabels::DifficultyLabels(const SpeakerTrials& trials)
    : trials_(trials), as_impostor_(trials.cast.recordings.size()) {
  trials.nontargets.for_each([&](size_t i, uint32_t enrolled, uint32_t test) {
    for (const uint32_t side : {enrolled, test}) as_impostor_[side].add(trials.nontargets.scores[i], false);
  });
}

std::pair<size_t, size_t> DifficultyLabels::recordings_of(const std::string& speaker) const {
  const Cast& cast = trials_.cast;
  const auto found = std::ranges::lower_bound(cast.speakers, speaker);
  if (found == cast.speakers.end() || *found != speaker) return {0, 0};
  const auto index = static_cast<size_t>(found - cast.speakers.begin());
  return {cast.speaker_starts[index], cast.speaker_starts[index + 1]};
}

bool DifficultyLabels::has_recording(const std::string& speaker, const std::string& id) const {
  const auto [first, end] = recordings_of(speaker);
  return std::ranges::count(std::span(trials_.cast.recordings).subspan(first, end - first), id, &ListedRecording::id) >
         0;
}

PerSide<double> DifficultyLabels::of(const std::string& speaker, std::span<const std::string> left_out) const {
  const auto [first, end] = recordings_of(speaker);
  std::vector<bool> counted(end - first);
  ScoreTally impostor;
  for (size_t r = first; r < end; ++r) {
    counted[r - first] = std::ranges::count(left_out, trials_.cast.recordings[r].id) == 0;
    if (!counted[r - first]) continue;
    impostor.sum += as_impostor_[r].sum;
    impostor.trials += as_impostor_[r].trials;
  }
  ScoreTally target;
  trials_.targets.for_each(first, end, [&, first = first](size_t i, uint32_t enrolled, uint32_t test) {
    if (counted[enrolled - first] && counted[test - first]) target.add(trials_.targets.scores[i], false);
  });
  return {-target.mean(), impostor.mean()};
}

std::vector<double> percentiles(std::span<const double> labels) {
  std::vector<double> known;
  std::ranges::copy_if(labels, std::back_inserter(known), [](double label) { return !std::isnan(label); });
  const std::vector<double> ranks = mid_ranks(known);
  std::vector<double> places(labels.size(), NAN);
  for (size_t i = 0, next = 0; i < labels.size(); ++i) {
    if (!std::isnan(labels[i])) places[i] = (ranks[next++] - 0.5) / static_cast<double>(known.size());
  }
  return places;
}

Foresight measure_foresight(std::span<const Round> rounds, double share) {
  Foresight foresight;
  std::vector<double> difficult;
  std::vector<double> easy;
  ScoreTally correlations;
  for (const Round& round : rounds) {
    std::vector<double> labels = round.labels;
    for (size_t s = 0; s < labels.size(); ++s) labels[s] = std::isnan(round.predictions[s]) ? NAN : labels[s];
    const std::vector<double> places = percentiles(labels);
    for (size_t s = 0; s < places.size(); ++s) {
      if (places[s] > 1 - share) difficult.push_back(round.predictions[s]);
      if (places[s] < share) easy.push_back(round.predictions[s]);
    }
    foresight.speakers = std::max<size_t>(
        foresight.speakers, std::ranges::count_if(places, [](double place) { return !std::isnan(place); }));
    if (const auto correlation = spearman(round.predictions, labels)) correlations.add(*correlation, false);
  }
  foresight.rank_correlation = correlations.mean();
  for (const double threshold : kReportedThresholds) {
    const auto flagged = [&](const std::vector<double>& predictions) {
      return static_cast<double>(std::ranges::count_if(predictions, [&](double value) { return value >= threshold; }));
    };
    const double found = flagged(difficult);
    const double mistaken = flagged(easy);
    const auto all = static_cast<double>(difficult.size());
    foresight.thresholds.push_back({threshold, found / (found + mistaken), found / all,
                                    1 - mistaken / static_cast<double>(easy.size()),
                                    2 * found / (found + mistaken + all)});
  }
  return foresight;
}

}  // namespace earmark
