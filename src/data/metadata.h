#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/trial_rows.h"

namespace earmark {

// A table with a row per recording, session or speaker; Kaldi's utt2spk and its kin; or a folder that is a manifest.
// Which of these it is, and which column is its key, follows from what matches the trials' ids.
class Metadata {
 public:
  explicit Metadata(const Path& path);

  // Both give the mentions the speakers, sessions and attributes that they lack, and say what was done, for people.
  // The first comes before speakers are known, and does nothing unless the table lists the recordings.
  std::optional<std::string> apply_to_recordings(TrialRows& rows) const;
  std::string apply(TrialRows& rows) const;

  // The first column or the paths, in the table's order.
  std::vector<std::string> ids() const;

 private:
  struct Match;

  void read_table(const Path& path);
  std::optional<size_t> find(std::string_view column) const;
  std::vector<size_t> key_columns() const;
  Match match_recordings(const std::vector<Mention>& mentions) const;
  Match match_field(const std::vector<Mention>& mentions, std::string Mention::* field) const;
  template <typename KeyOfRow, typename KeyOfMention>
  Match match(const std::vector<Mention>& mentions, size_t column, KeyOfRow of_row, KeyOfMention of_mention) const;
  std::string fill(TrialRows& rows, const Match& match) const;

  std::string name_;
  std::vector<std::string> columns_;
  TableReader::Rows rows_;
  std::string unnamed_value_;  // what a headerless file's second column is called if it is not speakers
};

}  // namespace earmark
