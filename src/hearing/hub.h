#pragma once

#include "base/files.h"
#include "base/progress.h"
#include "hearing/network.h"

namespace earmark {

// EARMARK_MODELS, or else a folder in the user's data folder.
Path models_folder();

// Whether EARMARK_OFFLINE forbids the network.
bool is_offline();

// Whether the file is there and has the right checksum.
bool is_intact(const HubFile& file);

// Fetches the file from the hub (EARMARK_HUB replaces its address) into `models_folder()`. Nothing appears there unless
// the checksum is right. Throws ModelError with the cause.
void download(const HubFile& file, const OnProgress& on_progress);

}  // namespace earmark
