#pragma once

#include <cstdint>
#include <string>

#include "text/key_list.h"
#include "text/stream.h"
#include "text/text.h"

namespace earmark {

// docs/words.md describes each.
enum class Tokens : uint8_t { words, characters, letters, prose, keys, lines, pauses, durations };

Cues cues_needed(Tokens tokens);

// `keys` is needed for `Tokens::keys` alone. With more `cues` than words, it is matched against `with_marks`.
Stream tokenize(const Text& text, Tokens tokens, const KeyList* keys = nullptr, Cues cues = Cues::words);

// The spoken words, each followed by symbols for its pace, its pitch and loudness if `cues` has those, and the pause
// after it.
std::string with_marks(const Text& text, Cues cues);

}  // namespace earmark
