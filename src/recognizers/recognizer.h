#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/use.h"
#include "hearing/embedder.h"
#include "scoring/normalizer.h"

namespace earmark {

// One recognizer's part of a recording's evidence.
struct Clue {
  std::span<const float> values;
  float seconds;
};

// Of one person; never empty.
using Clues = std::vector<Clue>;

// A voice as one system scores it.
struct Print {
  std::vector<float> model{};
  std::vector<float> test{};        // empty where `model` serves as both
  std::vector<uint32_t> indexes{};  // whatever else the test needs

  // For the normalizer.
  std::vector<Spread> model_spreads{};
  Spread test_spread{};
  uint32_t channel = Normalizer::kAnyChannel;

  const std::vector<float>& as_test() const { return test.empty() ? model : test; }
};

using Prints = std::span<const Print* const>;

// One way to recognize voices. Immutable, so threads may share it. It works in batches, on the caller's thread.
class Recognizer {
 public:
  virtual ~Recognizer() = default;

  virtual const Embedder& embedder() const = 0;

  // Evidence may be used only where this is the same.
  virtual std::string fingerprint() const = 0;

  virtual std::vector<Print> prepare(std::span<const Clues> voices, Use use) const = 0;

  // A row for each model and a column for each test; higher is more alike. By default, their dot products.
  virtual Matrix score(Prints models, Prints tests) const;

  // Whether one print serves in both roles, with the same scores.
  virtual bool symmetric() const { return false; }

  // Whether `prepare` could have given this.
  virtual bool could_give(const Print& print, Use use) const = 0;

  // A row for each recording; 0 dimensions if a recording is no vector to it.
  virtual size_t dimensions() const { return 0; }
  virtual Matrix vectors(std::span<const Clue> /*recordings*/) const { return {}; }
};

// Among one person's. A longer recording says more about the voice, but no more about other days and microphones.
float weight_of_recording(float seconds);

// Each voice's values, one recording after another or added up.
std::vector<float> joined(const Clues& voice);
Matrix sums_of(std::span<const Clues> voices);

std::vector<const float*> models_of(Prints prints);

}  // namespace earmark
