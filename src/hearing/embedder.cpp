#include "hearing/embedder.h"

#include "base/error.h"

namespace earmark {

Embedder::Imported Embedder::import(const Matrix& array) const {
  // Nothing is known of the speech behind an embedding, so it counts as a short sentence.
  constexpr double kAssumedSeconds = 4;
  if (pooling_ != Pooling::direction) throw InputError("this model takes audio, not arrays");
  if (array.values().size() != width_) {
    throw InputError("it holds {} by {} values, and this model takes one embedding of {}", array.rows(),
                     array.columns(), width_);
  }
  std::vector<float> direction(array.values().begin(), array.values().end());
  if (dot(direction, direction) == 0) return {{}, 0};
  normalize(direction);
  return {direction, kAssumedSeconds};
}

}  // namespace earmark
