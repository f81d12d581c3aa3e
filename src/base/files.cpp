#include "base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <random>
#include <system_error>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"

namespace earmark {
namespace {

[[noreturn]] void fail(std::string_view action, const Path& path) {
  const int code = errno;
  throw FileError("{}: cannot {} it: {}", path.string(), action, std::generic_category().message(code));
}

struct stat status_of(int descriptor) {
  struct stat status = {};
  fstat(descriptor, &status);
  return status;
}

void write_all(int descriptor, std::string_view bytes, const Path& path) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write", path);
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

// What `start_of_file` has taken from a pipe on standard input.
std::string& taken_from_standard_input() {
  static std::string taken;
  return taken;
}

}  // namespace

InputFile::InputFile(const Path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      standard_input_(path == "-") {
  if (descriptor_ < 0) fail("open", name_);
  if (S_ISDIR(status_of(descriptor_).st_mode)) {
    close(descriptor_);
    throw FileError("{}: this is a folder, and a file is needed", name_);
  }
}

InputFile::~InputFile() { close(descriptor_); }

size_t InputFile::read(char* buffer, size_t size) {
  size_t filled = standard_input_ ? taken_from_standard_input().copy(buffer, size) : 0;
  if (filled > 0) taken_from_standard_input().erase(0, filled);
  while (filled < size) {
    check_interrupt();
    const ssize_t got = ::read(descriptor_, buffer + filled, size - filled);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("read", name_);
    if (got > 0) filled += static_cast<size_t>(got);
  }
  return filled;
}

void InputFile::spool(std::string_view already_read) {
  std::string name = (std::filesystem::temp_directory_path() / "earmark-XXXXXX").string();
  const int copy = mkostemp(name.data(), O_CLOEXEC);
  if (copy < 0) fail("create", name);
  unlink(name.c_str());
  try {
    write_all(copy, already_read, name);
    std::vector<char> block(size_t{1} << 16);
    while (const size_t got = read(block.data(), block.size())) write_all(copy, {block.data(), got}, name);
  } catch (...) {
    close(copy);
    throw;
  }
  close(std::exchange(descriptor_, copy));
  lseek(descriptor_, 0, SEEK_SET);
}

bool InputFile::seekable() const { return S_ISREG(status_of(descriptor_).st_mode); }

std::string start_of_file(const Path& path, size_t size) try {
  if (std::error_code ignored; path != "-" && !std::filesystem::is_regular_file(path, ignored)) return {};
  InputFile file(path);
  std::string start(size, 0);
  start.resize(file.read(start.data(), size));
  if (file.seekable()) lseek(file.descriptor(), -static_cast<off_t>(start.size()), SEEK_CUR);
  if (!file.seekable()) taken_from_standard_input().insert(0, start);
  return start;
} catch (const FileError&) {
  return {};
}

std::string read_utf8(const Path& path, size_t most_bytes) {
  InputFile file(path);
  const auto stated = static_cast<size_t>(status_of(file.descriptor()).st_size);
  std::string text;
  for (size_t block = std::max<size_t>(stated + 1, 1 << 12), got = block; got == block;) {
    if (std::max(stated, text.size()) > most_bytes)
      throw InputError("{}: a text may be {} MB at most; split it", file.name(), most_bytes >> 20);
    const size_t before = text.size();
    text.resize(before + block);
    text.resize(before + (got = file.read(&text[before], block)));
  }
  const bool wide = text.contains('\0');
  if (wide || !is_utf8(text)) {
    throw InputError("{}: its encoding is not UTF-8 but {}; save it as UTF-8 text", file.name(),
                     wide ? "UTF-16 or UTF-32, or it is not text at all" : "another, such as Windows-1252");
  }
  return text;
}

MappedFile::MappedFile(const Path& path) {
  InputFile file(path);
  if (!file.seekable()) file.spool({});
  size_ = static_cast<size_t>(status_of(file.descriptor()).st_size);
  if (size_ == 0) return;
  address_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (address_ == MAP_FAILED) fail("read", path);
}

MappedFile::~MappedFile() {
  if (address_ != nullptr) munmap(address_, size_);
}

OutputFile::OutputFile(const Path& path, Access access) : path_(path) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  if (path == "-") {
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    mode_t mode = access == Access::owner_only ? 0600 : 0666;
    if (std::filesystem::exists(status)) {
      // Replace what a link points to, and let no more people read it than could before.
      path_ = std::filesystem::canonical(path);
      mode &= static_cast<mode_t>(status.permissions()) | 0600;
    }
    draft_ = path_.parent_path() / fmt::format(".earmark-{:08x}.part", std::random_device()());
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  }
  if (descriptor_ < 0) fail("write", path);
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) { write_all(descriptor_, bytes, path_); }

void OutputFile::commit() {
  if (!draft_.empty() && fdatasync(descriptor_) != 0) fail("write", path_);
  commit_without_waiting();
}

void OutputFile::commit_without_waiting() {
  if (!draft_.empty() && rename(draft_.c_str(), path_.c_str()) != 0) fail("write", path_);
  draft_.clear();
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Path data_folder() {
  if (const Path xdg = environment("XDG_DATA_HOME"); xdg.is_absolute()) return xdg / "earmark";
  if (const Path home = environment("HOME"); !home.empty()) return home / ".local/share/earmark";
  throw FileError("there is no data folder, as HOME is not set; set it, or both EARMARK_STORE and EARMARK_MODELS");
}

}  // namespace earmark
