#include "base/record_file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"

namespace earmark {
namespace {

[[noreturn]] void damaged(const Path& path) {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
  throw FileError("{}: this scratch file is damaged; run the command again", path.string());
}

void read_at(const Path& path, size_t offset, void* bytes, size_t size) {
  InputFile file(path);
  if (lseek(file.descriptor(), static_cast<off_t>(offset), SEEK_SET) < 0 ||
      file.read(static_cast<char*>(bytes), size) < size)
    damaged(path);
}

}  // namespace

void RecordWriter::add(std::string_view record) {
  file_.write(record);
  ends_.push_back((ends_.empty() ? 0 : ends_.back()) + record.size());
}

void RecordWriter::commit() {
  file_.write(bytes_of(ends_));
  file_.write(bytes_of(std::array<uint64_t, 1>{ends_.size()}));
  file_.commit_without_waiting();
}

RecordFile::RecordFile(Path path) : path_(std::move(path)) {
  const size_t size = std::filesystem::file_size(path_);
  uint64_t count = 0;
  read_at(path_, size - sizeof count, &count, sizeof count);
  if (count >= size / sizeof count) damaged(path_);
  ends_.resize(count);
  const size_t body = size - (count + 1) * sizeof count;
  read_at(path_, body, ends_.data(), count * sizeof count);
  if (!std::ranges::is_sorted(ends_) || start_of(count) != body) damaged(path_);
}

void RecordFile::read(size_t record, void* bytes, size_t size) const {
  if (size > size_of(record)) damaged(path_);
  read_at(path_, start_of(record), bytes, size);
}

}  // namespace earmark
