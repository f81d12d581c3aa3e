#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <new>

namespace earmark {

// Aligned memory that only grows and is never cleared, so that a thread can reuse it from clip to clip.
template <typename T>
class Buffer {
 public:
  // Earlier contents are lost when it has to grow.
  T* reserve(size_t count) {
    if (count > capacity_) {
      values_.reset();
      capacity_ = 0;
      values_ = hwy::AllocateAligned<T>(count);
      if (!values_) throw std::bad_alloc();
      capacity_ = count;
    }
    return data();
  }

  T* data() const { return values_.get(); }

 private:
  hwy::AlignedFreeUniquePtr<T[]> values_;
  size_t capacity_ = 0;
};

}  // namespace earmark
