#pragma once

#include "audio/sound.h"

namespace earmark {

// The voiced parts so much higher, with the formants, tempo and level as they were, by pitch-synchronous overlap and
// add (Moulines and Charpentier, 1990). It is meant for a few semitones.
Sound repitched(SoundView sound, double semitones);

}  // namespace earmark
