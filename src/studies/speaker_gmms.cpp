#include "studies/speaker_gmms.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/parallel.h"
#include "hearing/frame_embedder.h"
#include "models/statistics_row.h"

namespace earmark {
namespace {

Gmm background_of(const std::vector<Matrix>& sample, int threads) {
  constexpr size_t kMostMixtures = 64;
  constexpr size_t kFramesPerMixture = 100;
  size_t frames = 0;
  for (const Matrix& part : sample) frames += part.rows();
  const auto step = [&](const Gmm& gmm, std::span<const float> floors) {
    const Aligner aligner(gmm);
    GmmStatistics total(gmm);
    parallel_in_order(
        sample.size(), 4 * static_cast<size_t>(threads), threads,
        [&](size_t i) {
          GmmStatistics own(gmm);
          own.add(sample[i], aligner(sample[i]));
          return own;
        },
        [&](size_t, const GmmStatistics& own) { total.merge(own); });
    return total.estimate(gmm, floors);
  };
  return grow_gmm(sample.front(), std::bit_floor(std::clamp<size_t>(frames / kFramesPerMixture, 1, kMostMixtures)),
                  step);
}

}  // namespace

Matrix SpeakerGmms::frames_of(SoundView speech) {
  static const FrontEnd front_end({.bands = 32, .cepstra = 19, .normalize = Normalization::mean, .mean_share = 0.5});
  return front_end(for_front_end(speech, front_end.plan()));
}

SpeakerGmms::SpeakerGmms(const std::vector<Matrix>& sample, int threads)
    : background_(background_of(sample, threads)), aligner_(background_), scales_(inverse_deviations(background_)) {}

std::vector<float> SpeakerGmms::statistics(const Matrix& frames) const {
  return statistics_row(frames, aligner_(frames), background_.means, scales_);
}

std::vector<float> SpeakerGmms::supervector(std::span<const float> statistics) const {
  // Low, or all who have little speech would stay near the background model, and so seem alike.
  constexpr double kRelevance = 4;
  const StatisticsLayout layout = StatisticsLayout::of(background_);
  std::vector<float> offsets = layout.map_offsets(statistics, kRelevance);
  for (size_t m = 0; m < layout.mixtures; ++m)
    scale(std::span(offsets).subspan(m * layout.dimensions, layout.dimensions), std::sqrt(background_.weights[m]));
  return offsets;
}

}  // namespace earmark
