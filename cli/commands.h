#pragma once

namespace earmark::cli {

// The whole program. Returns its exit status.
int run(int count, const char* const* arguments);

}  // namespace earmark::cli
