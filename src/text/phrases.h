#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "text/text.h"

namespace earmark {

// The runs of so many words in some texts, whatever their case and punctuation, to find what two texts share.
class Phrases {
 public:
  Phrases() = default;

  // Only one run in `thinning` is kept, and in every text the same ones.
  Phrases(const Writings& texts, size_t words, uint32_t thinning);

  struct Overlap {
    size_t count;
    double share;  // of the side that has fewer
  };

  Overlap shared_with(const Phrases& other) const;

 private:
  std::vector<uint64_t> hashes_;  // sorted
};

}  // namespace earmark
