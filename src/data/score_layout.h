#pragma once

#include <array>
#include <string>
#include <vector>

#include "data/table.h"

namespace earmark {

// What the user said of a file of scores or a key. Empty is for Earmark to find out.
struct LayoutHints {
  bool is_key = false;
  std::string score_column{};             // a name, or a number from 1
  std::vector<std::string> columns{};     // in place of a header
  std::vector<std::string> conditions{};  // columns to read whatever they hold
};

// Which column holds what. Of each pair, the enrolled side comes first.
struct ScoreLayout {
  using Column = TableReader::Column;

  struct Detail {
    std::string name;
    std::array<Column, 2> columns;
  };

  std::vector<std::string> names;
  Column score;
  Column label;
  Column decision;
  Column test_channel;  // NIST's side
  std::array<Column, 2> ids;
  std::array<Column, 2> speakers;
  std::array<Column, 2> sessions;
  std::vector<Detail> details;     // of a side: enroll_sex and test_sex
  std::array<Column, 2> times;     // the details that tell one speaker's or model's dates or ages apart
  std::vector<size_t> conditions;  // of a whole trial
  std::string summary;             // for people

  bool names_sides() const { return (ids[0] || speakers[0]) && (ids[1] || speakers[1]); }
};

TableReader open_score_file(const Path& path);

// From the header, or else from what the first rows hold. Where that is ambiguous, the error names the flag.
ScoreLayout find_layout(const TableReader& table, const LayoutHints& hints);

// "sex" for "gender", and the like.
std::string usual_column_name(const std::string& name);

}  // namespace earmark
