#include "audio/sound.h"

#include <algorithm>
#include <cmath>

#include "math/matrix.h"

namespace earmark {

double level_db(SoundView sound) {
  return 10 * std::log10(dot(sound, sound) / static_cast<double>(std::max<size_t>(1, sound.size())) + 1e-20);
}

Sound raised_to(SoundView sound, double floor_db) {
  Sound raised(sound.begin(), sound.end());
  const double level = level_db(sound);
  // Above full scale lie float files that were written on a 16-bit scale.
  if (level < floor_db || level > 0) scale(raised, amplitude_of_db(floor_db - level));
  return raised;
}

double amplitude_of_db(double decibels) { return std::pow(10.0, decibels / 20); }

}  // namespace earmark
