#include "hearing/copies.h"

#include <algorithm>
#include <initializer_list>

#include "audio/augment.h"
#include "base/random.h"
#include "hearing/imported.h"
#include "hearing/voices.h"

namespace earmark {
namespace {

Sound cut(SoundView sound, double longest_seconds, Random& random) {
  const size_t length = std::min(sound.size(), samples_in(random.uniform(1.2, longest_seconds)));
  const SoundView part = sound.subspan(random.below(sound.size() - length + 1), length);
  return {part.begin(), part.end()};
}

Line telephone(std::initializer_list<int> filter_orders, Random& random) {
  const int order = std::data(filter_orders)[random.below(filter_orders.size())];
  return {.filter_order = order};
}

Sound mix_of_faults(SoundView original, Random& random) {
  Sound sound = cut(original, 8, random);
  if (random.below(2) == 0) sound = with_any_noise(sound, 5, 30, random);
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

Copies hear_copies(const Embedders& embedders, const Sample& sample, Listening listening, uint64_t seed) {
  constexpr double kLongestCopySeconds = 30;
  Copies copies;
  const auto copy = [&](Copy kind) -> Evidence& { return copies[static_cast<size_t>(kind)]; };
  const Sound sound = is_imported(sample) ? Sound() : read_voice(sample, kLongestCopySeconds);
  copy(Copy::original) = hear_voice(embedders, sample, listening).evidence;
  if (sound.empty()) return copies;
  Random random(seed);
  copy(Copy::brief) = extract(embedders, cut(sound, 3, random), listening);
  copy(Copy::hiss) = extract(embedders, with_noise(sound, random.uniform(7, 14), seed), listening);
  copy(Copy::noisy) = extract(embedders, with_any_noise(sound, 0, 25, random), listening);
  copy(Copy::gentle_line) = extract(embedders, through_line(sound, telephone({2}, random)), listening);
  copy(Copy::usual_line) = extract(embedders, through_line(sound, telephone({4, 6, 8}, random)), listening);
  copy(Copy::steep_line) = extract(embedders, through_line(sound, telephone({16, 40, 80}, random)), listening);
  copy(Copy::mixed) = extract(embedders, mix_of_faults(sound, random), listening);
  for (Evidence& evidence : copies) evidence.line = sample.line;
  return copies;
}

}  // namespace earmark
