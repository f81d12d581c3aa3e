#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "data/trials.h"
#include "decisions/decide.h"

namespace earmark::api {

// One side of a trial, with its cells ready to write.
struct TrialSide {
  TrialSide() = default;
  TrialSide(std::string_view name, std::string_view speaker, std::string_view session, Voiceprint voiceprint,
            bool unreadable);

  std::string name;
  std::string speaker;
  std::string session;
  std::string seconds;
  Voiceprint voiceprint;
  std::string_view fault;  // why its trials are "cannot tell" whatever the other side
};

// Part of a score file.
struct ScoreRows {
  static constexpr std::string_view kHeader =
      "enroll\ttest\tscore\tllr\tdecision\tlabel\tenroll_speaker\ttest_speaker\tenroll_session\ttest_session\t"
      "enroll_seconds\ttest_seconds\tnote\n";

  std::string text;
  size_t trials = 0;
  size_t targets = 0;
  size_t unscored = 0;

  // The speakers settle a label that is unknown.
  void add(const TrialSide& enrolled, const TrialSide& test, const Verdict& verdict, Label label);
};

}  // namespace earmark::api
