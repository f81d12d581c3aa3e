#include "data/unzipped_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/interrupt.h"

namespace earmark {

UnzippedFile::UnzippedFile(const Path& path)
    : file_(path), stream_(gzdopen(fcntl(file_.descriptor(), F_DUPFD_CLOEXEC, 0), "rb"), gzclose) {
  if (!stream_) throw FileError("{}: cannot open it: {}", name(), std::generic_category().message(errno));
  gzbuffer(stream_.get(), 1 << 15);
  if (struct stat status = {}; file_.seekable() && fstat(file_.descriptor(), &status) == 0) size_ = status.st_size;
}

size_t UnzippedFile::read(char* buffer, size_t size) {
  check_interrupt();
  const size_t got = gzfread(buffer, 1, size, stream_.get());
  int code = Z_OK;
  gzerror(stream_.get(), &code);
  if (code == Z_ERRNO) throw FileError("{}: cannot read it: {}", name(), std::generic_category().message(errno));
  if (code != Z_OK) throw InputError("{}: this gzip file is damaged or cut short; copy it again", name());
  return got;
}

double UnzippedFile::share_read() const {
  return size_ == 0 ? 0 : std::clamp(static_cast<double>(gzoffset(stream_.get())) / size_, 0.0, 1.0);
}

}  // namespace earmark
