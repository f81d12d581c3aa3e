#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scoring/word_calibration.h"
#include "text/phrases.h"
#include "words/familiarity.h"
#include "words/word_recognizer.h"

namespace earmark {

// With fewer on either side, words alone give "cannot tell".
constexpr size_t kLeastWords = 50;

// Copies share their parts.
struct WordSystem {
  // Throws ModelError for parts that do not fit.
  explicit WordSystem(Archive archive);

  static WordSystem train(std::span<const LabeledText> texts, WordRecipe recipe, int threads);

  WordRecipe recipe;
  std::shared_ptr<const WordRecognizer> recognizer;
  std::shared_ptr<const Archive> archive;
};

// One or more texts of one person, ready to be scored by one model.
struct Wordprint {
  SharedPrints prints{};  // one for each system; none without words
  size_t length = 0;
  size_t texts = 0;
  float rivals = 0;
  bool alone = false;  // it serves both as a model and as a test
  float strangeness = 0;
  Phrases passages{};
  Phrases phrases{};  // shorter, and only of a recording's words
};

// All that turns texts into calibrated comparisons.
struct WordModel {
  std::string name;
  std::vector<WordSystem> systems{};
  std::vector<float> fusion{};            // a weight for each system; without them, scores are averaged
  std::vector<WordCalibration> scales{};  // none, or each system's own, which puts strangers at 0 before a fusion
  std::optional<WordCalibration> calibration{};
  Familiarity familiarity{};
  bool vouched = false;

  // What each text has to have.
  Cues cues() const;

  size_t standing_rivals() const;

  // Someone with no texts gets an empty print.
  std::vector<Wordprint> enroll(std::span<const Writings> people, const Preparation& how) const;

  double fuse(std::span<const float> scores, const Amounts& amounts) const;

  // From 0 to 1: how far the texts lie outside what the calibration saw.
  static double doubt(const Wordprint& enrolled, const Wordprint& test);

  // NaN without a calibration.
  Meaning meaning(double score, const Wordprint& enrolled, const Wordprint& test) const;

  // The `count` habits of the test that weigh most for the person, then those most against, in units of the `llr`.
  std::vector<Habit> explain(const Wordprint& enrolled, const Wordprint& test, const Text& text, size_t count) const;
};

Amounts amounts_of(const Wordprint& enrolled, const Wordprint& test);

Phrases phrases_of(const Writings& texts);

// Whether a part of one text is in the other, such as a footer, which would make any two people seem one. An excerpt of
// a person's text is theirs, and does not count.
bool share_a_passage(const Wordprint& a, const Wordprint& b);

// Whether both say much the same thing, as people do who read a prompt.
bool share_a_script(const Wordprint& a, const Wordprint& b);

}  // namespace earmark
