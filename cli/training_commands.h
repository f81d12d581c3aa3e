#pragma once

#include "command_line.h"

namespace earmark::cli {

// features, train and calibrate.
void add_training(CommandLine& line);

}  // namespace earmark::cli
