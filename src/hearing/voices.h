#pragma once

#include <vector>

#include "data/sample.h"
#include "hearing/extractor.h"

namespace earmark {

// One voice for each channel that carries speech of its own, in one pass over the file. Channels that carry the same
// sound are one voice. With no speech at all, the one result is not usable. With no embedders, only words are read.
std::vector<Voice> hear_voices(const Embedders& embedders, const Sample& sample, Listening listening);

// The same, where several voices are an error that asks for a channel.
Voice hear_voice(const Embedders& embedders, const Sample& sample, Listening listening);

// Up to `seconds` from the start of a sample with one voice, pauses and all. With no channel chosen, the loudest.
Sound read_voice(const Sample& sample, double seconds, int rate = kSampleRate);

}  // namespace earmark
