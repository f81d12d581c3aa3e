#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace earmark {

constexpr uint32_t kNoIndex = std::numeric_limits<uint32_t>::max();

// `a == b`, without the call that takes most of the time for texts as short as ids.
inline bool same_text(std::string_view a, std::string_view b) {
  const auto differ = [&]<typename Word>(Word, size_t at) {
    Word x = 0;
    Word y = 0;
    std::memcpy(&x, a.data() + at, sizeof x);
    std::memcpy(&y, b.data() + at, sizeof y);
    return x != y;
  };
  const size_t size = a.size();
  if (size != b.size()) return false;
  if (size < 4) return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
  if (size < 8) return !differ(uint32_t{}, size - 4) && !differ(uint32_t{}, 0);
  for (size_t end = size; end > 8; end -= 8) {
    if (differ(uint64_t{}, end - 8)) return false;
  }
  return !differ(uint64_t{}, 0);
}

// Numbers distinct texts in the order in which they come.
class Names {
 public:
  uint32_t add(std::string_view name) {
    const uint32_t guessed = guess([&](std::string_view known) { return same_text(known, name); });
    return guessed != kNoIndex ? guessed : add_by_hash(name);
  }

  // Lists repeat a name, or run through their names in the same order again. kNoIndex if `is_it` takes neither.
  template <typename IsIt>
  uint32_t guess(IsIt is_it) {
    if (last_ < names_.size() && is_it(names_[last_])) return last_;
    return last_ + 1 < names_.size() && is_it(names_[last_ + 1]) ? ++last_ : kNoIndex;
  }

  uint32_t add_by_hash(std::string_view name) {
    uint32_t& slot = slots_[slot_of(name)];
    if (slot != kNoIndex) return last_ = slot;
    last_ = slot = static_cast<uint32_t>(names_.size());
    names_.emplace_back(name);
    if (2 * names_.size() > slots_.size()) {
      slots_.assign(4 * slots_.size(), kNoIndex);
      for (uint32_t i = 0; i < names_.size(); ++i) slots_[slot_of(names_[i])] = i;
    }
    return last_;
  }

  // kNoIndex if it was never added.
  uint32_t find(std::string_view name) const { return slots_[slot_of(name)]; }

  size_t size() const { return names_.size(); }
  const std::vector<std::string>& all() const { return names_; }

 private:
  size_t slot_of(std::string_view name) const {
    size_t at = std::hash<std::string_view>()(name) & (slots_.size() - 1);
    while (slots_[at] != kNoIndex && !same_text(names_[slots_[at]], name)) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  std::vector<std::string> names_;
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(16, kNoIndex);
  uint32_t last_ = 0;
};

}  // namespace earmark
