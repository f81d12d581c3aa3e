// Preloaded by test_faults.py. It counts the calls that change files, over all threads, and lists them in FAULT_LOG.
// At call number FAULT_AT, FAULT=kill ends the process halfway through, and FAULT=full fails each call from there on
// that takes space.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

enum class Kind { takes_space, frees_space };

const char* setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

long note_call(const char* name) {
  static std::atomic<long> calls = 0;
  static const int log = open(setting("FAULT_LOG"), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
  syscall(SYS_write, log, name, std::strlen(name));
  return ++calls;
}

// `call` gets the number of halves of its work that it is to do.
template <typename Call>
auto counted(const char* name, Kind kind, Call call) -> decltype(call(2)) {
  const long number = note_call(name);
  const long at = std::strtol(setting("FAULT_AT"), nullptr, 10);
  if (at == 0 || number < at) return call(2);
  if (std::strcmp(setting("FAULT"), "kill") == 0) {
    if (std::strstr(name, "write") != nullptr) call(1);
    raise(SIGKILL);
  }
  if (kind == Kind::frees_space) return call(2);
  errno = ENOSPC;
  return -1;
}

bool is_file(int descriptor) {
  struct stat status = {};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))
#define COUNTED(name, kind, ...) \
  counted(#name "\n", Kind::kind, [&]([[maybe_unused]] size_t halves) { return REAL(name)(__VA_ARGS__); })

extern "C" {

ssize_t write(int file, const void* bytes, size_t size) {
  return is_file(file) ? COUNTED(write, takes_space, file, bytes, size * halves / 2) : REAL(write)(file, bytes, size);
}
ssize_t pwrite(int file, const void* bytes, size_t size, off_t at) {
  return COUNTED(pwrite, takes_space, file, bytes, size * halves / 2, at);
}
ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t at) {
  return COUNTED(pwrite64, takes_space, file, bytes, size * halves / 2, at);
}
int fsync(int file) { return COUNTED(fsync, takes_space, file); }
int fdatasync(int file) { return COUNTED(fdatasync, takes_space, file); }
int rename(const char* from, const char* to) { return COUNTED(rename, takes_space, from, to); }
int mkdir(const char* path, mode_t mode) { return COUNTED(mkdir, takes_space, path, mode); }
int ftruncate(int file, off_t size) { return COUNTED(ftruncate, frees_space, file, size); }
int ftruncate64(int file, off64_t size) { return COUNTED(ftruncate64, frees_space, file, size); }
int unlink(const char* path) { return COUNTED(unlink, frees_space, path); }
int unlinkat(int folder, const char* path, int flags) { return COUNTED(unlinkat, frees_space, folder, path, flags); }
int remove(const char* path) { return COUNTED(remove, frees_space, path); }
int rmdir(const char* path) { return COUNTED(rmdir, frees_space, path); }
}
