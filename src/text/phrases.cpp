#include "text/phrases.h"

#include <algorithm>
#include <utility>

#include "math/scan_kernels.h"
#include "text/characters.h"
#include "text/stream.h"

namespace earmark {

Phrases::Phrases(const Writings& texts, size_t words, uint32_t thinning) {
  for (const Text* text : texts) {
    // Each word shifts those before it, until they drop out of the hash.
    const size_t shift = (64 + words - 1) / words;
    uint64_t run = 0;
    uint64_t word = 0;
    size_t count = 0;
    const std::string_view all = text->spelling();
    for (size_t at = 0; at <= all.size();) {
      const Character character = character_at(all, at);
      at += character.bytes;
      if (character.is_wordlike()) word = word * 131 + (character.code | 0x20);
      if (character.joins_a_word() || word == 0) continue;
      run = (run << shift) + followed_by(0, std::exchange(word, 0));
      if (++count >= words && static_cast<uint32_t>(followed_by(0, run) >> 32) % thinning == 0) hashes_.push_back(run);
    }
    if (count < words) hashes_.push_back(run);
  }
  kernels::sort(hashes_);
  hashes_.erase(std::ranges::unique(hashes_).begin(), hashes_.end());
}

Phrases::Overlap Phrases::shared_with(const Phrases& other) const {
  if (other.hashes_.size() < hashes_.size()) return other.shared_with(*this);
  const auto count = static_cast<size_t>(
      std::ranges::count_if(hashes_, [&](uint64_t hash) { return std::ranges::binary_search(other.hashes_, hash); }));
  return {count, static_cast<double>(count) / static_cast<double>(std::max<size_t>(1, hashes_.size()))};
}

}  // namespace earmark
