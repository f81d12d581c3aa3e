#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "audio/sound.h"
#include "data/conditions.h"
#include "math/matrix.h"

namespace earmark {

struct Network;

// How the pieces of a long recording come together.
enum class Pooling : uint8_t {
  direction,  // the mean of unit vectors, weighted by length
  sum,
  frames,  // one after another, for the first `kMostFramedSeconds`
};

// Turns speech into the values that one recognizer keeps of it. Threads may share it.
class Embedder {
 public:
  static constexpr double kShortestSeconds = 0.25;
  static constexpr double kLongestSeconds = 60;
  static constexpr double kMostFramedSeconds = 600;

  // `width` is the count of values, or for frames that of one frame.
  Embedder(Pooling pooling, size_t width) : pooling_(pooling), width_(width) {}
  virtual ~Embedder() = default;

  Pooling pooling() const { return pooling_; }
  size_t width() const { return width_; }
  bool holds(size_t values) const {
    return pooling_ == Pooling::frames ? values > 0 && values % width_ == 0 : values == width_;
  }

  virtual std::vector<float> embed(SoundView speech, const Conditions& conditions) const = 0;

  struct Imported {
    std::vector<float> values;  // empty for none
    double seconds;
  };

  // From an embedding, or from frames of features, made elsewhere. Throws InputError for an array that does not fit.
  virtual Imported import(const Matrix& array) const;

  // The pretrained network behind it, if any. Such an embedder looks at the conditions, and has to be loaded first.
  virtual const Network* network() const { return nullptr; }
  virtual void load(int /*threads*/) const {}

 private:
  Pooling pooling_;
  size_t width_;
};

using Embedders = std::vector<const Embedder*>;

}  // namespace earmark
