#pragma once

#include "command_line.h"

namespace earmark::cli {

// `completion`, which prints a script made from the parser's own commands and options.
void add_completion(CommandLine& line);

}  // namespace earmark::cli
