#pragma once

#include <string>

#include "command_line.h"

namespace earmark::cli {

// `audit` and `aging`.
void add_audit(CommandLine& line);

// SCORES, which is returned, and the options that say how to read it: --key, --meta, --column, --direction and so on.
CLI::Option* add_score_files(CLI::App& command, ScoreFiles& files, Direction& direction);

// A command line that gives the same result again.
std::string command_of(const CLI::App& command);

}  // namespace earmark::cli
