#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace earmark {

// Model files hold these hashes, so a change here is a change of their format.
constexpr uint64_t hash_of(std::string_view token) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : token) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

constexpr uint64_t followed_by(uint64_t gram, uint64_t token) {
  const uint64_t mixed = (gram ^ token) * 0x9e3779b97f4a7c15;
  return mixed ^ (mixed >> 29);
}

// Tokens of any kind: words, letters, style symbols, phones.
class Stream {
 public:
  // No n-gram reaches across it.
  static constexpr std::string_view kBreak = "\n";

  // Tokens that are not `spaced` are characters.
  explicit Stream(bool spaced = true) : spaced_(spaced) {}

  void add(std::string_view token) {
    ids_.push_back(hash_of(token));
    if (token.size() == 1) {
      spelling_ += token.front();
    } else {
      spelling_ += token;
    }
    ends_.push_back(static_cast<uint32_t>(spelling_.size()));
  }

  void reserve(size_t tokens) {
    ids_.reserve(tokens);
    ends_.reserve(tokens);
  }

  void append(const Stream& other) {
    ids_.insert(ids_.end(), other.ids_.begin(), other.ids_.end());
    for (const uint32_t end : other.ends_) ends_.push_back(static_cast<uint32_t>(spelling_.size()) + end);
    spelling_ += other.spelling_;
  }

  size_t size() const { return ids_.size(); }
  std::span<const uint64_t> ids() const { return ids_; }

  std::string_view operator[](size_t index) const {
    const size_t start = index == 0 ? 0 : ends_[index - 1];
    return {spelling_.data() + start, ends_[index] - start};
  }

  std::string spell(size_t first, size_t count) const {
    std::string text;
    for (size_t i = first; i < first + count; ++i) {
      const bool apart = spaced_ && !text.empty() && !text.ends_with(kBreak) && (*this)[i] != kBreak;
      text.append(apart ? " " : "").append((*this)[i]);
    }
    return text;
  }

 private:
  bool spaced_;
  std::vector<uint64_t> ids_;
  std::string spelling_;
  std::vector<uint32_t> ends_;
};

struct Orders {
  size_t shortest;
  size_t longest;
};

// Calls `visit(hash, first, count)` for each n-gram.
template <typename Visit>
void for_each_gram(std::span<const uint64_t> ids, Orders orders, Visit visit) {
  constexpr uint64_t kBreakId = hash_of(Stream::kBreak);
  for (size_t first = 0; first < ids.size(); ++first) {
    uint64_t gram = 0;
    for (size_t n = 1; n <= orders.longest && first + n <= ids.size() && ids[first + n - 1] != kBreakId; ++n) {
      gram = followed_by(gram, ids[first + n - 1]);
      if (n >= orders.shortest) visit(gram, first, n);
    }
  }
}

}  // namespace earmark
