#pragma once

#include <vector>

#include "data/sample.h"
#include "hearing/extractor.h"

namespace earmark {

// Gives each voice its words, or with no voices makes one for each speaker of the text. Throws InputError for words
// that lack the cues that are needed.
void add_words(const Sample& sample, const Listening& listening, std::vector<Voice>& voices);

void require_cues(const Text& text, Cues needed, std::string_view name);

}  // namespace earmark
