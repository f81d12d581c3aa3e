#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/conditions.h"

namespace earmark {

// What one voice in one recording tells. It depends on the method's fingerprint, and on no cohort or calibration.
struct Evidence {
  std::vector<float> embedding;  // of unit length; empty when there was too little speech to embed
  Conditions conditions;
  std::vector<float> voice_shape;

  bool usable() const { return !embedding.empty(); }

  std::string to_bytes() const;
  static Evidence from_bytes(std::string_view bytes, size_t dimensions);
};

}  // namespace earmark
