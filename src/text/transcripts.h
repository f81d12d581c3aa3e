#pragma once

#include <string_view>
#include <vector>

#include "text/text_file.h"

// The formats that hold more than words. Their errors leave it to the caller to name the file.
namespace earmark {

// Each is true only of what its reader should take.
bool looks_like_subtitles(std::string_view content);
bool looks_like_ctm(std::string_view content);
bool looks_like_json(std::string_view content);

// SRT and WebVTT: a line for each cue.
Text read_subtitles(std::string_view content, Span span);

// Whisper's: a line for each segment, with word times if it has them.
Text read_whisper_json(std::string_view content, Span span);

// A line ends at a long pause. `recording` chooses among several.
std::vector<Wording> read_ctm(std::string_view content, Span span, std::string_view recording);

}  // namespace earmark
