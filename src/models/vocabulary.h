#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace earmark {

// Numbers distinct 64-bit keys in the order in which they come.
class Vocabulary {
 public:
  static constexpr uint32_t kAbsent = ~uint32_t{0};

  Vocabulary() = default;
  explicit Vocabulary(std::span<const uint64_t> keys) {
    reserve(keys.size());
    for (const uint64_t key : keys) add(key);
  }

  uint32_t find(uint64_t key) const { return slots_[slot_of(key)].number; }

  // Starts fetching what `find` or `add` will need.
  void expect(uint64_t key) const { __builtin_prefetch(&slots_[first_slot(key)]); }

  uint32_t add(uint64_t key) {
    Slot& slot = slots_[slot_of(key)];
    if (slot.number != kAbsent) return slot.number;
    slot = {key, static_cast<uint32_t>(keys_.size())};
    keys_.push_back(key);
    reserve(keys_.size());
    return static_cast<uint32_t>(keys_.size() - 1);
  }

  void reserve(size_t count) {
    if (2 * count <= slots_.size()) return;
    while (size_t{1} << bits_ < 2 * count) ++bits_;
    slots_.assign(size_t{1} << bits_, {});
    for (uint32_t i = 0; i < keys_.size(); ++i) slots_[slot_of(keys_[i])] = {keys_[i], i};
  }

  size_t size() const { return keys_.size(); }
  const std::vector<uint64_t>& keys() const { return keys_; }

 private:
  struct Slot {
    uint64_t key = 0;
    uint32_t number = kAbsent;
  };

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
