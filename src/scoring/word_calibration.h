#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "scoring/calibration.h"
#include "scoring/normalizer.h"

namespace earmark {

// What moves a score of words.
struct Amounts {
  float enrolled = 0;  // words
  float test = 0;
  float rivals = 0;  // whom the enrolled person's model was trained against; one with little text counts for less
  float texts = 1;   // enrolled
};

struct WordTrial {
  Amounts amounts;
  float score;
  bool target;
  float weight = 1;  // in the ratio's fit; under each condition, the two classes have to weigh the same
};

// What a score of words means. Texts come from few people, too few to fit the strangers' tail under each condition. So
// their scores get a center and a unit for each, and a tail that only grows heavier as texts grow short.
struct WordCalibration {
  static constexpr size_t kTerms = 14;
  static constexpr size_t kTailTerms = 3;

  // By what share of the gap between `common` and `rare` the threshold is raised: for most tests, and for the longest.
  using Margins = std::array<float, 2>;

  static WordCalibration fit(std::span<const WordTrial> trials, Margins margins = {});

  Meaning operator()(double score, const Amounts& amounts) const;

  Spread strangers(const Amounts& amounts) const;

  // How much the `llr` grows with the score.
  double slope(const Amounts& amounts) const;

  // Amounts are held within those that were seen.
  Amounts least{};
  Amounts most{};

  // A weight for each term.
  std::vector<float> center{};
  std::vector<float> log_unit{};
  std::vector<float> log_odds{};  // those of the slope, then of the offset

  // In those units, and for the first terms alone.
  std::vector<float> common{};
  std::vector<float> rare{};

  Margins margins{};
  float weakest_rejection = 0;
};

// Voice and words together. Each is calibrated by itself, so either may be missing.
struct Joint {
  struct Trial {
    Meaning voice;
    Meaning words;
    bool target;
  };

  // The fewer the speakers, the closer it stays to the defaults.
  static Joint fit(std::span<const Trial> trials, size_t speakers);

  Meaning operator()(const Meaning& voice, const Meaning& words) const;

  // Both tell of sex, age and dialect, so the words add less than they say alone.
  float words_weight = 0.7F;
  float correlation = 0.3F;  // of strangers' rarities
};

}  // namespace earmark
