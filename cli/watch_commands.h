#pragma once

#include "command_line.h"

namespace earmark::cli {

// watch and review.
void add_watch_list(CommandLine& line);

}  // namespace earmark::cli
