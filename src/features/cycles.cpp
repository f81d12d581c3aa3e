#include "features/cycles.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "math/matrix.h"

namespace earmark {
namespace {

struct Cycle {
  double length;
  double height;
};

// The cycle whose peak is at `at`. The window starts a little before the peak, so that it holds one pulse whole.
std::optional<Cycle> cycle_at(SoundView sound, size_t at, double period) {
  constexpr double kLeastLikeness = 0.5;
  const auto lead = static_cast<size_t>(period / 4);
  const auto shortest = static_cast<size_t>(0.8 * period);
  const auto longest = static_cast<size_t>(1.25 * period) + 1;
  if (at < lead || at + longest + shortest >= sound.size()) return {};
  const SoundView own = sound.subspan(at - lead, shortest);
  const double energy = dot(own, own);
  std::vector<double> likeness;
  likeness.reserve(longest - shortest + 1);
  for (size_t lag = shortest; lag <= longest; ++lag) {
    const SoundView next = sound.subspan(at - lead + lag, shortest);
    likeness.push_back(dot(own, next) / std::sqrt(energy * dot(next, next) + 1e-30));
  }
  const auto best = std::max_element(likeness.begin() + 1, likeness.end() - 1);
  const double bend = 2 * best[0] - best[-1] - best[1];
  if (*best < kLeastLikeness || best[-1] > *best || best[1] > *best || bend <= 0) return {};
  return Cycle{
      static_cast<double>(shortest) + static_cast<double>(best - likeness.begin()) + (best[1] - best[-1]) / (2 * bend),
      std::sqrt(energy)};
}

size_t peak_in(SoundView sound, size_t first, size_t count) {
  const SoundView part = sound.subspan(first, std::min(count, sound.size() - first));
  return first + static_cast<size_t>(std::ranges::max_element(part, {}, [](float value) { return std::abs(value); }) -
                                     part.begin());
}

}  // namespace

std::vector<Perturbation> track_perturbation(SoundView sound, std::span<const PitchFrame> pitch, size_t hop) {
  std::vector<Perturbation> track(pitch.size());
  std::optional<Cycle> last;
  for (double at = 0; at < static_cast<double>(sound.size());) {
    const size_t frame = (static_cast<size_t>(at) + hop / 2) / hop;
    if (frame >= pitch.size()) break;
    const double period = pitch[frame].hz > 0 ? kSampleRate / pitch[frame].hz : 0;
    if (period > 0 && !last)
      at = static_cast<double>(peak_in(sound, static_cast<size_t>(at), static_cast<size_t>(period)));
    const std::optional<Cycle> cycle =
        period > 0 ? cycle_at(sound, static_cast<size_t>(std::lround(at)), period) : std::nullopt;
    if (cycle && last) {
      track[frame].jitter +=
          static_cast<float>(2 * std::abs(cycle->length - last->length) / (cycle->length + last->length));
      track[frame].shimmer +=
          static_cast<float>(2 * std::abs(cycle->height - last->height) / (cycle->height + last->height));
      ++track[frame].cycles;
    }
    at += cycle ? cycle->length : static_cast<double>(hop) / 2;
    last = cycle;
  }
  for (Perturbation& frame : track) {
    frame.jitter /= std::max(1.0F, frame.cycles);
    frame.shimmer /= std::max(1.0F, frame.cycles);
  }
  return track;
}

}  // namespace earmark
