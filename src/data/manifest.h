#pragma once

#include <string>
#include <vector>

#include "data/sample.h"

namespace earmark {

// Columns that the user gives a meaning.
struct ChosenColumns {
  std::vector<std::string> group{};  // each has to be there
  std::string line{};
};

// Reads a table, a folder with one subfolder per speaker, or a Kaldi data directory. Never empty.
// Each of `where` is COLUMN=VALUE. A sample has to meet one of the values given for each column.
// Dates come back as `iso_date` spells them, and a missing age is worked out from a column of births.
std::vector<Sample> read_manifest(const Path& path, const std::vector<std::string>& where = {},
                                  const ChosenColumns& chosen = {});

bool has_column(const Path& manifest, const std::string& column);

}  // namespace earmark
