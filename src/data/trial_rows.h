#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/progress.h"
#include "data/names.h"
#include "data/score_layout.h"

namespace earmark {

constexpr size_t kMostTrials = 2'000'000'000;

// A recording or model as the trials name it. Empty strings are unknown.
struct Mention {
  std::string id;
  std::string speaker{};
  std::string session{};
  std::string time{};  // its date or age as written, since a name may stand for a voice at several
};

// A column of metadata, with a value for each mention.
struct Attribute {
  std::string name;
  std::vector<std::string> values;
};

// A column with few values, and a code for each row.
struct CodedColumn {
  static constexpr size_t kMostValues = 65'535;

  std::string name;
  std::vector<std::string> values{};
  std::vector<uint16_t> codes{};
};

// A file of scores or a key, in its own order. A column that it lacks is empty.
struct TrialRows {
  std::string name;
  std::string summary{};
  std::string score_column{};
  size_t count = 0;
  std::vector<double> scores{};  // NaN where there is none
  std::vector<double> versus{};  // a second system's
  std::vector<uint32_t> enrolled{};
  std::vector<uint32_t> tests{};
  bool has_ids = false;  // and not only speakers
  std::vector<Mention> mentions{};
  std::vector<Attribute> attributes{};
  std::vector<uint32_t> self_rows{};  // in which both sides have one id
  CodedColumn labels{};
  CodedColumn decisions{};
  std::vector<CodedColumn> conditions{};
};

struct RowReading {
  bool labels_suffice = false;  // then a file with labels is read without its ids and conditions
  int threads = 1;
  OnProgress on_progress{};
  bool targets_suffice = false;  // then a table need have no nontargets
};

// Text, or NumPy's .npy.
TrialRows read_trial_rows(const Path& path, const LayoutHints& hints, const RowReading& reading);

}  // namespace earmark
