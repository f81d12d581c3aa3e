#pragma once

#include <vector>

#include "audio/sound.h"
#include "features/framer.h"
#include "math/matrix.h"
#include "neural/weights.h"

// The networks in fp32, layer by layer as their makers define them. They share no arithmetic with the engine.
namespace earmark::plain {

// By the definition of the Fourier transform.
Matrix band_energies(const SpectrumPlan& plan, size_t hop, SoundView sound);

// From [frame][band], less each band's mean.
std::vector<float> campplus(const Weights& weights, const Matrix& features);

// Of the first 160 frames.
std::vector<float> ge2e(const Weights& weights, const Matrix& features);

std::vector<float> silero(const Weights& weights, SoundView whole_chunks);

}  // namespace earmark::plain
