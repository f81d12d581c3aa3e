#include "studies/aging_causes.h"

#include <algorithm>
#include <array>

#include "audit/aging_comparison.h"
#include "features/voice_measures.h"
#include "studies/aging_repitch.h"

namespace earmark {
namespace {

// Each part of the speaker's years takes the line through the parts near it, so that the course may bend.
void trace_drift(std::span<const double> times, std::span<const PitchAndEnergy> measured,
                 double PitchAndEnergy::* measure, double farthest, std::span<PitchAndEnergy> drift) {
  constexpr int kParts = 12;
  constexpr int kReach = 5;
  LineSums whole;
  for (size_t i = 0; i < times.size(); ++i) {
    if (!std::isnan(measured[i].*measure)) whole.add(times[i], measured[i].*measure);
  }
  if (!whole.has_slope()) return;
  const auto part_of = [&](double time) {
    return std::clamp(static_cast<int>(kParts * (time - whole.least_x) / whole.span()), 0, kParts - 1);
  };
  std::array<LineSums, kParts> near{};
  for (size_t i = 0; i < times.size(); ++i) {
    for (int part = 0; part < kParts && !std::isnan(measured[i].*measure); ++part) {
      if (std::abs(part - part_of(times[i])) <= kReach) near[part].add(times[i], measured[i].*measure);
    }
  }
  for (size_t i = 0; i < times.size(); ++i) {
    const LineSums& line = near[part_of(times[i])];
    const double course = (line.span() > whole.span() / 4 ? line : whole).at(times[i]);
    drift[i].*measure = std::clamp(course - whole.mean_y, -farthest, farthest);
  }
}

}  // namespace

PitchAndEnergy PitchAndEnergy::of(SoundView sound) {
  // Formants and cycles take most of the time, and are not needed.
  VoiceTracks tracks(sound, {});
  tracks.formants.resize(tracks.frames());
  const VoiceMeasures measures = VoiceMeasures::of(tracks);
  if (measures.values.empty()) return {};
  const auto value = [&](std::string_view name) {
    return measures.values[std::ranges::find(VoiceMeasures::names(), name) - VoiceMeasures::names().begin()];
  };
  return {12 * std::log2(value("f0_median")), value("energy_median")};
}

std::vector<PitchAndEnergy> drift_of(std::span<const double> times, std::span<const PitchAndEnergy> measured) {
  constexpr double kMostSemitones = 7;
  constexpr double kMostDecibels = 30;
  std::vector<PitchAndEnergy> drift(times.size(), {0, 0});
  trace_drift(times, measured, &PitchAndEnergy::semitones, kMostSemitones, drift);
  trace_drift(times, measured, &PitchAndEnergy::decibels, kMostDecibels, drift);
  return drift;
}

Sound without_drift(SoundView sound, const PitchAndEnergy& drift) {
  Sound steady = repitched(sound, -drift.semitones);
  scale(steady, amplitude_of_db(-drift.decibels));
  return steady;
}

AgingCauses explain_decay(const Aging& as_recorded, const Aging& at_one_pitch, const Aging& at_one_pitch_and_energy,
                          const Resampling& resampling) {
  const auto shares = [](const std::vector<double>& lost) {
    return std::vector{1 - lost[1] / lost[0], (lost[1] - lost[2]) / lost[0], 1 - lost[2] / lost[0]};
  };
  const std::vector<Measured> found =
      measure_margins_lost(std::array{&as_recorded, &at_one_pitch, &at_one_pitch_and_energy}, shares, resampling);
  return {found[0], found[1], found[2]};
}

}  // namespace earmark
