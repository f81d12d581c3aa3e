#include "studies/aging_causes.h"

#include <algorithm>
#include <numeric>

#include "audit/within_speakers.h"
#include "features/voice_measures.h"

namespace earmark {
namespace {

// Each measure gives two columns, the size of its difference and the square of that. The gap and the score follow.
constexpr size_t kCauseColumns = 2 * std::tuple_size_v<PitchAndEnergy>;
constexpr size_t kCauseGap = kCauseColumns;
constexpr size_t kCauseScore = kCauseColumns + 1;
constexpr WithinSpeakers kCauseLayout{kCauseColumns + 2, kCauseColumns + 2};

// The pitch tracker's octave errors would otherwise steer the fit.
constexpr double kLargestDifference = 12;

std::vector<double> shares_explained(const std::vector<double>& total) {
  const auto share = [&](size_t first, size_t count) {
    std::vector<size_t> held(count);
    std::iota(held.begin(), held.end(), first);
    std::vector<double> rest = total;
    kCauseLayout.regress_on(held, rest);
    return 1 - kCauseLayout.coefficient(rest, kCauseScore, kCauseGap) /
                   kCauseLayout.coefficient(total, kCauseScore, kCauseGap);
  };
  return {share(0, kCauseColumns / 2), share(kCauseColumns / 2, kCauseColumns / 2), share(0, kCauseColumns)};
}

}  // namespace

PitchAndEnergy measure_pitch_and_energy(SoundView sound) {
  // Formants and cycles take most of the time, and are not needed.
  VoiceTracks tracks(sound, {});
  tracks.formants.resize(tracks.frames());
  const VoiceMeasures measures = VoiceMeasures::of(tracks);
  const auto value = [&](std::string_view name) {
    const std::vector<std::string>& names = VoiceMeasures::names();
    return measures.values.empty() ? NAN : measures.values[std::ranges::find(names, name) - names.begin()];
  };
  return {12 * std::log2(value("f0_median")), value("f0_range"), value("energy_median"), value("energy_range")};
}

AgingCauses explain_decay(const DatedTrials& trials, const std::unordered_map<std::string, PitchAndEnergy>& measured,
                          const Resampling& resampling) {
  std::vector<const PitchAndEnergy*> of_recordings;
  for (const ListedRecording& recording : trials.cast.recordings) {
    const auto found = measured.find(recording.id);
    of_recordings.push_back(found != measured.end() && all_finite(found->second) ? &found->second : nullptr);
  }
  SpeakerSums sums(kCauseLayout.size());
  size_t count = 0;
  for (size_t speaker = 0; speaker < trials.speakers(); ++speaker) {
    std::vector<double> rows;
    trials.for_each_of(speaker, [&](const DatedTrial& trial) {
      const PitchAndEnergy* enrolled = of_recordings[trial.enrolled];
      const PitchAndEnergy* test = of_recordings[trial.test];
      if (trial.one_session || enrolled == nullptr || test == nullptr) return;
      for (size_t m = 0; m < enrolled->size(); ++m) {
        const double difference = std::min<double>(kLargestDifference, std::abs((*test)[m] - (*enrolled)[m]));
        rows.insert(rows.end(), {difference, difference * difference});
      }
      rows.insert(rows.end(), {trial.gap, trial.score});
      ++count;
    });
    if (!rows.empty()) kCauseLayout.add(std::move(rows), sums.next_speaker());
  }
  const std::vector<Measured> shares = sums.measure(shares_explained, resampling);
  return {count, shares[0], shares[1], shares[2]};
}

}  // namespace earmark
