#include "hearing/evidence.h"

#include <array>
#include <cstdint>

#include "base/bytes.h"
#include "base/error.h"
#include "features/survey.h"

namespace earmark {

std::string Evidence::to_bytes() const {
  std::vector<float> measured;
  measured.reserve(kConditionFields.size());
  for (const auto& [name, field] : kConditionFields) measured.push_back(conditions.*field);
  std::string bytes;
  const auto append = [&](const std::vector<float>& values) {
    bytes.append(bytes_of(std::array{static_cast<uint32_t>(values.size())})).append(bytes_of(values));
  };
  append(measured);
  append(voice_shape);
  for (const std::vector<float>& part : parts) append(part);
  return bytes;
}

Evidence Evidence::from_bytes(std::string_view bytes, const Embedders& embedders) {
  const auto take = [&](auto fits) {
    const size_t size = bytes.size() < sizeof(uint32_t) ? 0 : values_of<uint32_t>(bytes.substr(0, sizeof(uint32_t)))[0];
    bytes.remove_prefix(std::min(bytes.size(), sizeof(uint32_t)));
    std::vector<float> values = values_of<float>(bytes.substr(0, size * sizeof(float)));
    if (values.size() != size || !fits(size) || !all_finite(values)) {
      throw StoreError("an enrolled recording is damaged; run: earmark speakers reembed");
    }
    bytes.remove_prefix(size * sizeof(float));
    return values;
  };
  Evidence evidence;
  const std::vector<float> measured = take([](size_t size) { return size == kConditionFields.size(); });
  for (size_t i = 0; i < measured.size(); ++i) evidence.conditions.*kConditionFields[i].second = measured[i];
  evidence.voice_shape = take([](size_t size) { return size == 0 || size == kVoiceShapeSize; });
  for (const Embedder* embedder : embedders)
    evidence.parts.push_back(take([&](size_t size) { return embedder->holds(size); }));
  return evidence;
}

}  // namespace earmark
