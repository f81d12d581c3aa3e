#pragma once

#include "command_line.h"

namespace earmark::cli {

// listen, log and serve.
void add_live(CommandLine& line);

// Records until there is enough speech, and enrolls that as of today.
api::Enrollments enroll_from_microphone(api::EnrollRequest request, api::Settings settings);

}  // namespace earmark::cli
