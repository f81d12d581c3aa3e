#pragma once

#include <cstddef>
#include <cstdint>

namespace earmark {

// Samples in the caller's memory, which has to outlast the operation.
struct SoundArray {
  enum class Type : uint8_t { int16, int32, float32, float64 };

  const void* data = nullptr;
  Type type = Type::float32;
  size_t frames = 0;
  int channels = 1;
  bool planar = false;  // one channel after another, and not one frame after another
  int rate = 0;
};

}  // namespace earmark
