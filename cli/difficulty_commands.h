#pragma once

#include "command_line.h"

namespace earmark::cli {

void add_difficulty(CommandLine& line);

}  // namespace earmark::cli
