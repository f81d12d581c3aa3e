#pragma once

#include <vector>

#include "data/sample.h"
#include "text/text.h"

namespace earmark {

constexpr size_t kLargestTextFile = size_t{64} << 20;

struct Wording {
  int channel = 0;  // from 1; 0 when the file has one speaker
  Text text;
};

// Whether the sample is a text, or a recording with a transcript.
bool has_words(const Sample& sample);

// A text for each channel that the sample leaves open; only a CTM has several. A transcript may have none, but a text
// with no words is an InputError.
std::vector<Wording> read_words(const Sample& sample);

}  // namespace earmark
