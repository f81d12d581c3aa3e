#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "data/sound_array.h"

namespace earmark {

// A part of a recording, in seconds.
struct Span {
  double start = 0;
  double end = std::numeric_limits<double>::infinity();

  bool operator==(const Span&) const = default;
};

// Where one person's speech or writing is, and what is known about it. Empty strings are unknown.
struct Sample {
  std::string id;  // the path as the user spelled it, or Kaldi's utterance id
  Path path;
  int channel = 0;  // from 1; 0 leaves the choice to Earmark
  bool any_channel_if_mono = false;
  Span span{};
  std::string speaker{};
  std::string session{};
  std::string date{};  // as `iso_date` spells it
  std::string age{};
  std::string sex{};
  std::string group{};                            // the cells that training balances over
  std::string line{};                             // the kind of channel, for H-norm
  std::optional<std::vector<float>> embedding{};  // made elsewhere; it stands in for the audio
  bool is_text = false;                           // there is no audio
  Path transcript{};
  std::string words{};                // in place of a file of them
  std::optional<SoundArray> sound{};  // in place of the file
};

}  // namespace earmark
