#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/trial_rows.h"

// Speakers and sessions that the ids themselves spell. Each function says what it did, for people.
namespace earmark {

struct LabeledPair {
  uint32_t enrolled;
  uint32_t test;
  bool target;
};

// The part of the ids that is the same within the target pairs and differs within the others. With no pairs to check it
// by, only a shape that cannot be mistaken will do.
std::optional<std::string> find_speakers_in_ids(std::vector<Mention>& mentions, const std::vector<LabeledPair>& pairs);

// What stands between the speaker's name and the id's last part, as in speaker/session/clip.
std::optional<std::string> find_sessions_in_ids(std::vector<Mention>& mentions);

// A POSIX extended regular expression. Its first group is the speaker, and its second the session.
std::string apply_id_pattern(std::vector<Mention>& mentions, const std::string& pattern);

}  // namespace earmark
