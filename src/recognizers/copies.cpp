#include "recognizers/copies.h"

#include <algorithm>
#include <initializer_list>

#include "audio/augment.h"
#include "base/random.h"
#include "recognizers/voices.h"

namespace earmark {
namespace {

Sound cut(SoundView sound, double longest_seconds, Random& random) {
  const size_t length = std::min(sound.size(), samples_in(random.uniform(1.2, longest_seconds)));
  const SoundView part = sound.subspan(random.below(sound.size() - length + 1), length);
  return {part.begin(), part.end()};
}

Sound add_any_noise(SoundView sound, double least_db, double most_db, Random& random) {
  const NoiseColor color = random.below(3) == 0 ? NoiseColor::rumble : NoiseColor::white;
  const double snr_db = random.uniform(least_db, most_db);
  return with_noise(sound, snr_db, random.below(1U << 30), color);
}

Line telephone(std::initializer_list<int> filter_orders, Random& random) {
  const int order = std::data(filter_orders)[random.below(filter_orders.size())];
  return {.filter_order = order};
}

Sound mix_of_faults(SoundView original, Random& random) {
  Sound sound = cut(original, 8, random);
  if (random.below(2) == 0) sound = add_any_noise(sound, 5, 30, random);
  switch (random.below(7)) {
    case 0:
      return through_line(sound, {.low_hz = 0, .high_hz = 5400, .rate = 11025, .mu_law = false});
    case 1:  // a small microphone or loudspeaker
      return through_line(sound, {.low_hz = random.uniform(150, 400), .high_hz = 7500, .rate = 16000, .mu_law = false});
    case 2:
      return sound;
    case 3:
    case 4:  // much 8 kHz audio was only resampled
      return through_line(sound, {.low_hz = 0, .high_hz = 3900, .mu_law = random.below(2) == 0});
    default:
      return through_line(sound, telephone({2, 4, 6, 16}, random));
  }
}

}  // namespace

Copies hear_copies(const Embedder& embedder, const Sample& sample, Listening listening, uint64_t seed) {
  constexpr double kLongestCopySeconds = 30;
  Copies copies;
  const auto copy = [&](Copy kind) -> Evidence& { return copies[static_cast<size_t>(kind)]; };
  const Sound sound = read_voice(sample, kLongestCopySeconds);
  copy(Copy::original) = hear_voice(embedder, sample, listening).evidence;
  if (sound.empty()) return copies;
  Random random(seed);
  copy(Copy::brief) = extract(embedder, cut(sound, 3, random), listening);
  copy(Copy::hiss) = extract(embedder, with_noise(sound, random.uniform(7, 14), seed), listening);
  copy(Copy::noisy) = extract(embedder, add_any_noise(sound, 0, 25, random), listening);
  copy(Copy::gentle_line) = extract(embedder, through_line(sound, telephone({2}, random)), listening);
  copy(Copy::usual_line) = extract(embedder, through_line(sound, telephone({4, 6, 8}, random)), listening);
  copy(Copy::steep_line) = extract(embedder, through_line(sound, telephone({16, 40, 80}, random)), listening);
  copy(Copy::mixed) = extract(embedder, mix_of_faults(sound, random), listening);
  return copies;
}

}  // namespace earmark
