#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace earmark {

// `reserve`, in huge pages where the system lends them: they fill several times faster. Unused room costs no memory.
template <typename T>
void reserve_large(std::vector<T>& values, size_t count) {
  constexpr size_t kHugePage = size_t{2} << 20;
  values.reserve(count);
  if (count * sizeof(T) < 2 * kHugePage) return;
  const size_t lead = -reinterpret_cast<uintptr_t>(values.data()) % kHugePage;
  madvise(reinterpret_cast<char*>(values.data()) + lead, (count * sizeof(T) - lead) / kHugePage * kHugePage,
          MADV_HUGEPAGE);
}

}  // namespace earmark
