#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace earmark {

constexpr uint32_t kNoIndex = std::numeric_limits<uint32_t>::max();

// Numbers distinct texts in the order in which they come.
class Names {
 public:
  uint32_t add(std::string_view name) {
    // Lists repeat a name, or run through their names in the same order again.
    if (last_ < names_.size() && names_[last_] == name) return last_;
    if (last_ + 1 < names_.size() && names_[last_ + 1] == name) return ++last_;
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
    while (slots_[at] != kNoIndex && names_[slots_[at]] != name) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  std::vector<std::string> names_;
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(16, kNoIndex);
  uint32_t last_ = 0;
};

}  // namespace earmark
