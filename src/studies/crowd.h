#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "features/voice_measures.h"
#include "recognizers/model.h"

// How a speaker's recordings score against each other, and against other people's.
namespace earmark {

struct Utterance {
  std::string id;
  std::string session;  // empty if unknown
  Evidence evidence;
  std::vector<float> statistics{};  // for Stoll's predictor, if they were asked for
};

struct HeardSpeaker {
  // More tell little more, and their pairs grow with the square.
  static constexpr size_t kMostUtterances = 20;

  std::string name;
  std::string sex{};
  std::vector<Utterance> utterances{};  // never empty

  Recordings recordings() const;

  // Of each utterance alone.
  std::vector<Voiceprint> voiceprints(const Model& model, Use use) const;
};

// A mean of comparisons. All three are NaN if there were none, and the last two if the model is not calibrated.
struct Level {
  double score = NAN;
  double llr = NAN;
  double rarity = NAN;

  static Level of(const Comparison& comparison) { return {comparison.score, comparison.llr, comparison.rarity}; }
  static Level mean(std::span<const Level> levels);
};

// A row for each of `enrolled`, with a level for each test.
std::vector<std::vector<Level>> levels_between(const Model& model, std::span<const Voiceprint> enrolled,
                                               std::span<const Voiceprint> tests);

// Of the `chosen` utterances with each other, by `levels_between` all the speaker's: across sessions, if any differ.
Level own_level(const HeardSpeaker& speaker, const std::vector<std::vector<Level>>& levels,
                std::span<const size_t> chosen);
Level own_level(const Model& model, const HeardSpeaker& speaker, std::span<const Voiceprint> utterances);

struct Likeness {
  Level usual;  // over all strangers
  Level high;   // over the highest tenth

  static Likeness mean(std::span<const Likeness> all);
};

// Other people's recordings, as impostors.
class Crowd {
 public:
  static constexpr size_t kMostPeople = 100;

  // Up to `most` of the names, as indexes. It goes by a hash of each, so one more name changes at most one.
  static std::vector<size_t> choose(std::span<const std::string> names, size_t most = kMostPeople);

  Crowd(const Model& model, std::span<const HeardSpeaker> people, size_t utterances_each, int threads);

  // For each of one person's voiceprints. That person's own recordings in the crowd are passed over.
  std::vector<Likeness> likeness(std::span<const Voiceprint> enrolled, const std::string& name) const;

 private:
  const Model& model_;
  std::vector<Voiceprint> tests_;
  std::vector<std::string> owners_;
};

}  // namespace earmark
