#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/files.h"

// Scratch files of byte strings that are written once and then read in any order.
namespace earmark {

class RecordWriter {
 public:
  explicit RecordWriter(const Path& path) : file_(path, OutputFile::Access::owner_only) {}

  void add(std::string_view record);

  // The file appears only now, with its index at the end.
  void commit();

 private:
  OutputFile file_;
  std::vector<uint64_t> ends_;
};

// Holds no descriptor, so there may be many.
class RecordFile {
 public:
  RecordFile() = default;
  explicit RecordFile(Path path);

  size_t records() const { return ends_.size(); }
  size_t size_of(size_t record) const { return ends_[record] - start_of(record); }

  // Fills `size` bytes from the record's start.
  void read(size_t record, void* bytes, size_t size) const;

  template <typename Values>
  Values read(size_t record) const {
    Values values(size_of(record) / sizeof(typename Values::value_type), 0);
    read(record, values.data(), values.size() * sizeof(typename Values::value_type));
    return values;
  }

 private:
  size_t start_of(size_t record) const { return record == 0 ? 0 : ends_[record - 1]; }

  Path path_;
  std::vector<uint64_t> ends_;
};

}  // namespace earmark
