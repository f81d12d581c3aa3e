#pragma once

#include <vector>

#include "data/sample.h"
#include "data/table.h"

// Folders that serve as manifests.
namespace earmark {

// By its extension or, if it has none, by its first bytes.
bool is_text_file(const Path& path);

// The media files under `folder`, by path. Their first subfolder is the speaker, and their second the session.
std::vector<Sample> list_speaker_folders(const Path& folder);

// From wav.scp, and from utt2spk and segments where they exist.
std::vector<Sample> list_kaldi_directory(const Path& folder);

// From the current row. An end of -1 is Kaldi's way to say "all the rest".
Span read_span(const TableReader& table, TableReader::Column start, TableReader::Column end);

}  // namespace earmark
