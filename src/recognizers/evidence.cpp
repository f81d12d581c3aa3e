#include "recognizers/evidence.h"

#include "base/bytes.h"
#include "base/error.h"
#include "features/survey.h"
#include "math/matrix.h"

namespace earmark {

std::string Evidence::to_bytes() const {
  std::vector<float> values;
  values.reserve(kConditionFields.size());
  for (const auto& [name, field] : kConditionFields) values.push_back(conditions.*field);
  return std::string(bytes_of(values)).append(bytes_of(voice_shape)).append(bytes_of(embedding));
}

Evidence Evidence::from_bytes(std::string_view bytes, size_t dimensions) {
  const std::vector<float> values = values_of<float>(bytes);
  if (values.size() != kConditionFields.size() + kVoiceShapeSize + dimensions || !all_finite(values)) {
    throw StoreError("an enrolled recording is damaged; run: earmark speakers reembed");
  }
  Evidence evidence;
  auto next = values.begin();
  for (const auto& [name, field] : kConditionFields) evidence.conditions.*field = *next++;
  evidence.voice_shape.assign(next, next + kVoiceShapeSize);
  evidence.embedding.assign(next + kVoiceShapeSize, values.end());
  return evidence;
}

}  // namespace earmark
