#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "data/trial_rows.h"
#include "data/trials.h"

namespace earmark {

enum class Join : uint8_t { automatic, by_id, by_row };

// An id without what differs between tools: a leading ./, the kind of slash and a file's extension.
std::string loose_id(std::string_view id);

// What each of a column's values means. `spelled` is the user's pair of target and nontarget, or empty.
// A word such as "spoof" is Label::unknown. Anything else that is no usual label is an error.
std::vector<Label> label_meanings(const TrialRows& rows, const std::vector<std::string>& spelled);

// Gives `scores` the key's labels, and any ids, speakers and conditions that it lacks. A trial that the key does not
// list gets an empty label; one that only the key lists is added with no score. Returns what was done, for people.
std::string join_key(TrialRows& scores, TrialRows key, Join join, const std::vector<std::string>& spelled_labels);

// Fills `scores.versus`.
std::string join_versus(TrialRows& scores, const TrialRows& other, Join join);

}  // namespace earmark
