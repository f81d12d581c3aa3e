#include "recognizers/recognizer.h"

#include <algorithm>
#include <cmath>

namespace earmark {

Matrix Recognizer::score(Prints models, Prints tests) const {
  std::vector<const float*> rows(tests.size());
  std::ranges::transform(tests, rows.begin(), [](const Print* print) { return print->as_test().data(); });
  return dot_products(models_of(models), rows, models.empty() ? 0 : models.front()->model.size());
}

float weight_of_recording(float seconds) {
  constexpr float kMostCountedSeconds = 20;
  return std::sqrt(std::min(seconds, kMostCountedSeconds));
}

std::vector<float> joined(const Clues& voice) {
  std::vector<float> values;
  for (const Clue& clue : voice) values.insert(values.end(), clue.values.begin(), clue.values.end());
  return values;
}

Matrix sums_of(std::span<const Clues> voices) {
  Matrix sums(voices.size(), voices.empty() ? 0 : voices.front().front().values.size());
  for (size_t v = 0; v < voices.size(); ++v) {
    for (const Clue& clue : voices[v]) add_scaled(sums.row(v), clue.values, 1);
  }
  return sums;
}

std::vector<const float*> models_of(Prints prints) {
  std::vector<const float*> rows(prints.size());
  std::ranges::transform(prints, rows.begin(), [](const Print* print) { return print->model.data(); });
  return rows;
}

}  // namespace earmark
