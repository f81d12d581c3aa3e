#include "features/pitch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "features/framer.h"

namespace earmark {
namespace {

constexpr size_t kWindow = 640;
constexpr size_t kFft = 1024;
// Up to 1,500 Hz, where harmonics are still sharp.
constexpr size_t kBins = 96;
constexpr double kLowestHz = 60;
constexpr float kStepsPerOctave = 48;
constexpr size_t kSteps = 160;

constexpr float kSilentShare = 0.03F;  // of the loudest frame's amplitude
constexpr float kOctaveBonus = 0.02F;  // a multiple of the period is as good a fit, so the higher pitch is favored
constexpr float kOctaveJumpCost = 0.35F;
constexpr float kVoicingChangeCost = 0.14F;

// Row 0 sums the power. Each other row gives the autocorrelation at one pitch, over the window's own there.
Matrix autocorrelation_table() {
  Matrix table(kSteps + 1, kBins);
  for (size_t row = 0; row <= kSteps; ++row) {
    const double lag =
        row == 0 ? 0 : kSampleRate / kLowestHz / std::exp2(static_cast<double>(row - 1) / kStepsPerOctave);
    const double turn = 2 * std::numbers::pi * lag / kWindow;
    const double of_window = (1 - lag / kWindow) * (2 + std::cos(turn)) / 3 + std::sin(turn) / (2 * std::numbers::pi);
    // The first bins hold rumble.
    for (size_t bin = 3; bin < kBins; ++bin) {
      const double fade = std::min(1.0, static_cast<double>(kBins - bin) / (kBins / 2.0));
      table.row(row)[bin] =
          static_cast<float>(fade * std::cos(2 * std::numbers::pi * lag * static_cast<double>(bin) / kFft) / of_window);
    }
  }
  return table;
}

struct Candidate {
  float octave = -1;  // above the lowest pitch; negative for no voice
  float strength = -1e9F;
};

constexpr size_t kCandidates = 6;

struct Choices {
  std::array<Candidate, kCandidates> candidates;  // no voice, then the strongest peaks
  std::array<uint8_t, kCandidates> came_from{};
  float power = 0;
  float voicing = 0;
};

Choices choices_in(std::span<const float> row) {
  Choices found{.power = row[0]};
  if (!(row[0] > 0)) return found;
  const auto peaks = std::span(found.candidates).subspan(1);
  for (size_t i = 2; i < kSteps; ++i) {
    if (row[i] < 0.2F * row[0] || row[i] <= row[i - 1] || row[i] < row[i + 1]) continue;
    const float slope = (row[i + 1] - row[i - 1]) / 2;
    const float shift = slope / (2 * row[i] - row[i - 1] - row[i + 1]);
    float height = (row[i] + slope * shift / 2) / row[0];
    height = std::min(height, 1 / height);
    const float octave = (static_cast<float>(i - 1) + shift) / kStepsPerOctave;
    found.voicing = std::max(found.voicing, height);
    Candidate& weakest = *std::ranges::min_element(peaks, {}, &Candidate::strength);
    const float strength = height + kOctaveBonus * (octave - kSteps / kStepsPerOctave);
    if (strength > weakest.strength) weakest = {octave, strength};
  }
  return found;
}

float transition_cost(const Candidate& from, const Candidate& to) {
  if ((from.octave < 0) != (to.octave < 0)) return kVoicingChangeCost;
  return kOctaveJumpCost * std::abs(from.octave - to.octave);
}

std::vector<PitchFrame> best_path(std::vector<Choices>& frames, float cost_scale, float voiced_above) {
  const float loudest = std::ranges::max(frames, {}, &Choices::power).power + 1e-30F;
  std::array<float, kCandidates> totals{};
  for (size_t t = 0; t < frames.size(); ++t) {
    Choices& now = frames[t];
    const float loudness = std::sqrt(std::max(0.0F, now.power) / loudest);
    now.candidates[0].strength = voiced_above + std::max(0.0F, 2 - loudness * (1 + voiced_above) / kSilentShare);
    std::array<float, kCandidates> next{};
    for (size_t to = 0; to < kCandidates; ++to) {
      next[to] = t == 0 ? 0 : -1e30F;
      for (size_t from = 0; t > 0 && from < kCandidates; ++from) {
        const float total =
            totals[from] - cost_scale * transition_cost(frames[t - 1].candidates[from], now.candidates[to]);
        now.came_from[to] = total > next[to] ? static_cast<uint8_t>(from) : now.came_from[to];
        next[to] = std::max(next[to], total);
      }
      next[to] += now.candidates[to].strength;
    }
    std::ranges::transform(next, totals.begin(), [&](float total) { return total - next[0]; });
  }
  std::vector<PitchFrame> track(frames.size());
  auto chosen = static_cast<size_t>(std::ranges::max_element(totals) - totals.begin());
  for (size_t t = frames.size(); t-- > 0; chosen = frames[t].came_from[chosen]) {
    const float octave = frames[t].candidates[chosen].octave;
    track[t] = {octave < 0 ? 0 : static_cast<float>(kLowestHz) * std::exp2(octave), frames[t].voicing};
  }
  return track;
}

}  // namespace

std::vector<PitchFrame> track_pitch(SoundView sound, size_t first_center, size_t hop, size_t frames,
                                    float voiced_above) {
  constexpr size_t kBlock = 512;
  static const Matrix table = autocorrelation_table();
  static const SpectrumPlan plan{
      .window = periodic_hann_window(kWindow), .fft_size = kFft, .remove_dc = true, .bands = single_bins(kBins)};
  if (frames == 0) return {};
  const Framer framer(plan, hop);
  Sound padded(std::max(sound.size() + kWindow / 2, first_center + (frames - 1) * hop + kWindow));
  std::ranges::copy(sound, padded.begin() + kWindow / 2);
  std::vector<Choices> choices;
  choices.reserve(frames);
  for (size_t first = 0; first < frames; first += kBlock) {
    const size_t length = (std::min(kBlock, frames - first) - 1) * hop + kWindow;
    const Matrix fits = row_products(framer(SoundView(padded).subspan(first_center + first * hop, length)), table);
    for (size_t t = 0; t < fits.rows(); ++t) choices.push_back(choices_in(fits.row(t)));
  }
  return best_path(choices, static_cast<float>(0.01 / seconds_of(hop)), voiced_above);
}

}  // namespace earmark
