#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "data/conditions.h"
#include "hearing/embedder.h"
#include "text/text.h"

namespace earmark {

// What one voice in one recording tells. It depends on the model's fingerprint, and on no cohort or calibration.
struct Evidence {
  std::vector<std::vector<float>> parts;  // one for each embedder; none when there was too little speech to embed
  Conditions conditions;
  std::vector<float> voice_shape;  // empty when the conditions were not measured
  std::string line;                // the sample's; it is not stored

  // The length of the first part before it was made a direction: networks give odd voices short vectors. Not stored.
  float norm = 0;
  std::shared_ptr<const Text> text{};  // its words, if they were asked for; they are stored apart

  // As a voice.
  bool usable() const { return !parts.empty(); }

  std::string to_bytes() const;
  static Evidence from_bytes(std::string_view bytes, const Embedders& embedders);
};

}  // namespace earmark
