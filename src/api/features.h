#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "api/options.h"
#include "api/settings.h"

namespace earmark::api {

struct FeaturesRequest {
  Sources sources;
  Path out;                  // .npy for one recording, .ark for any number, .svg for a drawing; none for arrays
  Options options{};         // of the front end; its kind may also be a measurement of the voice, or tokens
  std::string draw{};        // filters, spectrogram, cepstra or codebook
  size_t words = 16;         // of a drawn codebook
  bool per_speaker = false;  // of measures
};

struct Featured {
  Path out;
  size_t recordings = 0;
  size_t frames = 0;
  size_t dimensions = 0;
  std::string drawn{};
  std::vector<Failure> failures{};
  bool table = false;            // then `frames` are its rows
  std::vector<Matrix> arrays{};  // one for each recording, where there is no output
};

// Of all the audio, at its own level, with no speech detection but what the options ask for.
Featured features(const FeaturesRequest& request, const Settings& settings);

// The part of that which writes tokens, counted as frames of no dimensions. For several samples, it writes a manifest.
bool asks_for_tokens(const FeaturesRequest& request);
Featured token_features(const FeaturesRequest& request, const Settings& settings);

// The part that writes a table of measures.
Featured voice_table(const FeaturesRequest& request, const Settings& settings);

// All of it, up to a limit.
Sound sound_of(const Sample& sample, int rate, const Settings& settings);

}  // namespace earmark::api
