#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/grouping.h"
#include "audit/zoo.h"

// What figures need of millions of trials.
namespace earmark {

struct Histograms {
  double low = 0;  // a few scores lie outside, and count in the first or last bin
  double high = 1;
  std::array<std::vector<size_t>, 2> counts;  // targets, then nontargets
};

Histograms histograms_of(const std::vector<double>& targets, const std::vector<double>& nontargets);

// Mean scores of enrolled against test, by recording, speaker or band of speakers: the finest that stays legible.
struct ScoreMatrix {
  enum class Unit : uint8_t { recording, speaker, band };

  struct Line {
    uint32_t first_speaker;
    uint32_t recording;  // its first
    size_t speakers;
  };

  Unit unit = Unit::speaker;
  std::vector<Line> lines;        // the same along both sides
  std::vector<ScoreTally> cells;  // row by row of enrolled
};

constexpr size_t kMostSexes = 3;

// The trials of all speakers, or of one sex.
struct Portrait {
  std::string group;  // empty for all
  Roc roc;
  Histograms histograms;
  std::optional<Profile> profile{};  // these need speakers
  std::optional<Zoo> zoo{};
  ScoreMatrix matrix{};
};

// Speakers come by sex, if that is known, and then by their mean nontarget score.
ScoreMatrix matrix_of(const SpeakerTrials& trials, const Profile& profile, const Grouping* sex);

}  // namespace earmark
