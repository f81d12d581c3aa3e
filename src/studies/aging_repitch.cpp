#include "studies/aging_repitch.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "features/pitch.h"
#include "math/matrix.h"

namespace earmark {
namespace {

constexpr size_t kRepitchHop = samples_in(0.01);

// The middle of a glottal cycle, or of a piece of what is not voiced.
struct Epoch {
  size_t at;
  bool voiced;
};

// Near a period after `last`, where the waveform is most like that around `last`.
size_t next_cycle(SoundView sound, size_t last, size_t period) {
  const auto around = [&](size_t at) { return sound.subspan(at - period / 2, period); };
  size_t best = last + period;
  double likest = -HUGE_VAL;
  for (size_t at = last + period - period / 5; at <= last + period + period / 5; ++at) {
    const double likeness = dot(around(last), around(at)) / std::sqrt(dot(around(at), around(at)) + 1e-20);
    if (likeness <= likest) continue;
    likest = likeness;
    best = at;
  }
  return best;
}

// From the first sample to one past the last.
std::vector<Epoch> find_epochs(SoundView sound) {
  const std::vector<PitchFrame> pitch = track_pitch(sound, 0, kRepitchHop, sound.size() / kRepitchHop + 2);
  std::vector<Epoch> epochs{{0, false}};
  while (epochs.back().at < sound.size()) {
    const Epoch last = epochs.back();
    const float hz = pitch[(last.at + kRepitchHop / 2) / kRepitchHop].hz;
    const size_t period = hz > 0 ? static_cast<size_t>(kSampleRate / hz) : 0;
    if (period == 0 || last.at < period || last.at + 2 * period > sound.size()) {
      epochs.push_back({std::min(sound.size(), last.at + kRepitchHop / 2), false});
    } else if (last.voiced) {
      epochs.push_back({next_cycle(sound, last.at, period), true});
    } else {
      const SoundView cycle = sound.subspan(last.at + period / 2, period);
      const auto peak = std::ranges::max_element(cycle, {}, [](float sample) { return std::abs(sample); });
      epochs.push_back({last.at + period / 2 + static_cast<size_t>(peak - cycle.begin()), true});
    }
  }
  return epochs;
}

// The sound around one epoch, fading to its neighbors.
void add_grain(SoundView sound, std::span<const Epoch> epochs, size_t index, size_t to, Sound& out) {
  const auto center = static_cast<ptrdiff_t>(epochs[index].at);
  const ptrdiff_t before = index == 0 ? 1 : center - static_cast<ptrdiff_t>(epochs[index - 1].at);
  const ptrdiff_t after = index + 1 == epochs.size() ? 0 : static_cast<ptrdiff_t>(epochs[index + 1].at) - center;
  for (ptrdiff_t offset = 1 - before; offset < after; ++offset) {
    const ptrdiff_t place = static_cast<ptrdiff_t>(to) + offset;
    if (place < 0 || place >= std::ssize(out)) continue;
    const float phase = static_cast<float>(offset) / static_cast<float>(offset < 0 ? before : after);
    out[place] += sound[center + offset] * (1 + std::cos(std::numbers::pi_v<float> * phase)) / 2;
  }
}

}  // namespace

Sound repitched(SoundView sound, double semitones) {
  if (semitones == 0 || sound.empty()) return {sound.begin(), sound.end()};
  const std::vector<Epoch> epochs = find_epochs(sound);
  const double ratio = std::exp2(semitones / 12);
  Sound out(sound.size());
  size_t nearest = 0;
  for (double time = 0; nearest + 1 < epochs.size();) {
    while (nearest + 1 < epochs.size() && 2 * time > static_cast<double>(epochs[nearest].at + epochs[nearest + 1].at))
      ++nearest;
    const bool cycling = epochs[nearest].voiced && epochs[nearest + 1].voiced;
    // What is not voiced stays in its place.
    if (!epochs[nearest].voiced) time = static_cast<double>(epochs[nearest].at);
    add_grain(sound, epochs, nearest, static_cast<size_t>(std::lround(time)), out);
    if (cycling) {
      time += static_cast<double>(epochs[nearest + 1].at - epochs[nearest].at) / ratio;
    } else if (nearest + 1 < epochs.size()) {
      time = static_cast<double>(epochs[nearest + 1].at);
    }
  }
  scale(out, amplitude_of_db(level_db(sound) - level_db(out)));
  return out;
}

}  // namespace earmark
