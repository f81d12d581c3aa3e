#pragma once

#include "command_line.h"

namespace earmark::cli {

void add_audit(CommandLine& line);

}  // namespace earmark::cli
