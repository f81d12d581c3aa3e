#include "data/archive.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"

namespace earmark {
namespace {

constexpr const char* kFine = ".f32";
constexpr const char* kCoarse = ".bf16";

}  // namespace

void Archive::put(const std::string& name, std::span<const float> values, Grain grain) {
  if (values.empty()) return;
  if (grain == Grain::fine) {
    blobs[name + kFine] = bytes_of(values);
    return;
  }
  std::vector<uint16_t> halves(values.size());
  std::ranges::transform(values, halves.begin(), [](float value) {
    return static_cast<uint16_t>((std::bit_cast<uint32_t>(value) + 0x8000) >> 16);
  });
  blobs[name + kCoarse] = bytes_of(halves);
}

std::vector<float> Archive::values(const std::string& name) const {
  if (const auto fine = blobs.find(name + kFine); fine != blobs.end()) return values_of<float>(fine->second);
  const auto coarse = blobs.find(name + kCoarse);
  if (coarse == blobs.end()) return {};
  const char* bytes = coarse->second.data();
  std::vector<float> values(coarse->second.size() / sizeof(uint16_t));
  for (size_t i = 0; i < values.size(); ++i) {
    uint16_t half = 0;
    std::memcpy(&half, bytes + i * sizeof half, sizeof half);
    values[i] = std::bit_cast<float>(uint32_t{half} << 16);
  }
  return values;
}

Matrix Archive::matrix(const std::string& name, size_t columns) const {
  std::vector<float> all = values(name);
  require_whole(columns > 0 && all.size() % columns == 0);
  return {columns, std::move(all)};
}

Matrix Archive::matrix(const std::string& name, size_t rows, size_t columns) const {
  Matrix found = matrix(name, columns);
  require_whole(found.rows() == rows);
  return found;
}

void Archive::add(const Archive& other) {
  header.update(other.header);
  for (const auto& [name, blob] : other.blobs) blobs[name] = blob;
}

void Archive::erase(const std::string& prefix) {
  std::erase_if(blobs, [&](const auto& entry) { return entry.first.starts_with(prefix); });
  for (auto entry = header.begin(); entry != header.end();)
    entry = entry.key().starts_with(prefix) ? header.erase(entry) : std::next(entry);
}

void require_whole(bool fits) {
  if (!fits) throw ModelError("the model's parts do not fit together; train or calibrate again");
}

}  // namespace earmark
