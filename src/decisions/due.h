#pragma once

#include <span>
#include <string>
#include <vector>

// Who should enroll again. Years are decimal, and NaN where unknown.
namespace earmark {

struct PastMatch {
  double year;
  double rarity;
};

struct LifeSoFar {
  double born;
  double enrolled;  // the latest supervised recording
  double renewed;
  std::vector<PastMatch> matches;  // since that enrollment
};

struct DueReason {
  const char* cause;  // "elapsed", "age" or "scores"
  std::string text;
};

// None if the voice will do. `threshold` is the `rarity` of a match.
std::vector<DueReason> reasons_to_enroll_again(const LifeSoFar& life, double now, double threshold);

}  // namespace earmark
