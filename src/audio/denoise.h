#pragma once

#include "audio/sound.h"

namespace earmark {

// Lowers steady noise by a Wiener filter with Ephraim and Malah's decision-directed estimate (1984). The noise is taken
// from the quietest tenth of the sound. Where that is far below the rest, the sound is left as it is.
Sound denoised(SoundView sound);

}  // namespace earmark
