#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "features/voice_measures.h"
#include "math/matrix.h"

// How far apart two speakers are, by each of the measures of Stoll (2011, chapter 4) and by a network.
namespace earmark {

// What is known of one speaker. Any of the three may be empty.
struct SpeakerSummary {
  std::string name;
  std::string sex{};
  VoiceMeasures measures{};
  std::vector<float> supervector{};  // from `SpeakerGmms`
  std::vector<float> embedding{};
};

// Every measure ranks pairs as the Euclidean distance between some points does, so one fast search serves them all.
struct PairMeasure {
  enum class Unit : uint8_t { as_is, percent, half_square };

  std::string name;
  std::string description;
  Unit unit = Unit::as_is;
  Matrix points{};  // a row for each speaker; NaN for one who lacks the measure

  float squared_distance(size_t a, size_t b) const;

  // In the measure's own terms.
  double distance(float squared) const;
};

// Those that at least two speakers have, after their combination.
std::vector<PairMeasure> pair_measures(const std::vector<SpeakerSummary>& speakers);

// The same number for speakers of one sex, and a number of their own for each whose sex is unknown. Empty if
// nobody's is known.
std::vector<uint32_t> sex_codes(const std::vector<SpeakerSummary>& speakers);

// In one spelling: "f" for Female.
std::string usual_sex(std::string_view sex);

}  // namespace earmark
