#include "base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <random>
#include <system_error>
#include <utility>
#include <vector>

#include "base/error.h"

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

}  // namespace

InputFile::InputFile(const Path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail("open", name_);
  if (S_ISDIR(status_of(descriptor_).st_mode)) {
    close(descriptor_);
    throw FileError("{}: this is a folder, and a file is needed", name_);
  }
}

InputFile::~InputFile() { close(descriptor_); }

size_t InputFile::read(char* buffer, size_t size) {
  size_t filled = 0;
  while (filled < size) {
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
