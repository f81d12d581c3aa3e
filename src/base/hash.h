#pragma once

#include <cstdint>
#include <string_view>

namespace earmark {

// A name's place in a fixed shuffle of all names. Stores keep it, so it must never change.
inline int64_t lot_of(std::string_view name) {
  // FNV-1a, stirred once more for names that differ only at the end.
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return static_cast<int64_t>((hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 1);
}

}  // namespace earmark
