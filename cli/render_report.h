#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "report/document.h"

// The parts of a report on the terminal. Each begins with an empty line, and prints nothing if it has nothing.
namespace earmark::cli {

void print(report::TextTable table, size_t most_rows = 20);
void print(std::string_view title, const std::vector<std::string>& sentences);
void print_written(const std::vector<Path>& written);

}  // namespace earmark::cli
