#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "math/large_vector.h"

namespace earmark {

// Numbers distinct 64-bit keys in the order in which they come.
class Vocabulary {
 public:
  static constexpr uint32_t kAbsent = ~uint32_t{0};

  Vocabulary() = default;

  // The keys are distinct.
  explicit Vocabulary(std::vector<uint64_t> keys) : keys_(std::move(keys)) { grow(); }

  uint32_t find(uint64_t key) const { return slots_[slot_of(key)].number; }

  // Starts fetching what `find` or `add` will need.
  void expect(uint64_t key) const { __builtin_prefetch(&slots_[first_slot(key)]); }

  uint32_t add(uint64_t key) {
    Slot& slot = slots_[slot_of(key)];
    if (slot.number != kAbsent) return slot.number;
    slot = {key, static_cast<uint32_t>(keys_.size())};
    keys_.push_back(key);
    if (3 * keys_.size() > 2 * slots_.size()) grow();
    return static_cast<uint32_t>(keys_.size() - 1);
  }

  size_t size() const { return keys_.size(); }
  const std::vector<uint64_t>& keys() const { return keys_; }

 private:
  struct Slot {
    uint64_t key = 0;
    uint32_t number = kAbsent;
  };

  void grow() {
    constexpr size_t kAhead = 16;
    while (size_t{2} << bits_ < 3 * keys_.size()) ++bits_;
    slots_ = std::vector<Slot>();
    reserve_large(slots_, size_t{1} << bits_);
    slots_.resize(size_t{1} << bits_);
    for (uint32_t i = 0; i < keys_.size(); ++i) {
      if (i + kAhead < keys_.size()) expect(keys_[i + kAhead]);
      slots_[slot_of(keys_[i])] = {keys_[i], i};
    }
  }

  size_t first_slot(uint64_t key) const { return (key * 0x9e3779b97f4a7c15) >> (64 - bits_); }

  size_t slot_of(uint64_t key) const {
    size_t at = first_slot(key);
    while (slots_[at].number != kAbsent && slots_[at].key != key) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  int bits_ = 4;
  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::vector<uint64_t> keys_;
};

}  // namespace earmark
