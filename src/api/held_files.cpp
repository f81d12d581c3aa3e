#include "api/held_files.h"

#include <re2/re2.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace earmark::api {
namespace {

[[noreturn]] void cannot_hold(std::string_view name) {
  throw FileError("{}: there is no room to hold it: {}", name, std::generic_category().message(errno));
}

std::string plain_name(std::string_view name) {
  constexpr size_t kLongest = 200;
  std::string plain = printable(name.substr(name.find_last_of("/\\") + 1));
  // The end is kept, for its extension; but no part of a character.
  if (plain.size() > kLongest) plain.erase(0, plain.size() - kLongest);
  while (!plain.empty() && (plain.front() & 0xc0) == 0x80) plain.erase(0, 1);
  return plain.empty() || plain == "." || plain == ".." || plain == "-" ? "upload" : plain;
}

}  // namespace

HeldFiles::~HeldFiles() {
  for (const int descriptor : descriptors_) close(descriptor);
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

Path HeldFiles::scratch(std::string_view name) {
  if (folder_.empty()) {
    std::string pattern = (std::filesystem::temp_directory_path() / "earmark-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) cannot_hold(name);
    folder_ = pattern;
  }
  const Path own = folder_ / std::to_string(count_++);
  std::filesystem::create_directory(own);
  return own / plain_name(name);
}

Path HeldFiles::add(std::string_view name, std::string_view bytes) {
  const int descriptor = descriptors_.emplace_back(memfd_create("earmark", MFD_CLOEXEC));
  if (descriptor < 0) cannot_hold(name);
  append(bytes);
  Path path = scratch(name);
  std::filesystem::create_symlink(fmt::format("/proc/self/fd/{}", descriptor), path);
  return path;
}

void HeldFiles::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptors_.back(), bytes.data(), bytes.size());
    if (written < 0) cannot_hold("the input");
    bytes.remove_prefix(static_cast<size_t>(written));
  }
}

std::string HeldFiles::without_folders(std::string text) const {
  if (!folder_.empty() && text.contains(folder_.string()))
    RE2::GlobalReplace(&text, RE2::QuoteMeta(folder_.string()) + "/[0-9]+/", "");
  return text;
}

}  // namespace earmark::api
