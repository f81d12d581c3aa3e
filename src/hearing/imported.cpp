#include "hearing/imported.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "data/numpy_array.h"

namespace earmark {

bool is_imported(const Sample& sample) { return sample.embedding || (!sample.sound && is_numpy_file(sample.path)); }

Matrix imported_array(const Sample& sample) {
  Matrix array =
      sample.embedding ? Matrix(sample.embedding->size(), *sample.embedding) : read_numpy_matrix(sample.path);
  constexpr float kLargest = 1e6F;
  if (!std::ranges::all_of(array.values(), [](float value) { return std::abs(value) < kLargest; })) {
    throw InputError("{}: it holds values that are not numbers, or beyond {:g}", sample.id, kLargest);
  }
  return array;
}

Evidence import_evidence(const Embedders& embedders, const Sample& sample) {
  const Matrix array = imported_array(sample);
  Evidence evidence;
  for (const Embedder* embedder : embedders) {
    try {
      auto [values, seconds] = array.rows() == 0 ? Embedder::Imported() : embedder->import(array);
      if (values.empty()) return {};
      evidence.parts.push_back(std::move(values));
      evidence.conditions = Conditions::unmeasured(seconds);
    } catch (const InputError& error) {
      throw InputError("{}: {}", sample.id, error.what());
    }
  }
  return evidence;
}

}  // namespace earmark
