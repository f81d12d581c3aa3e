#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace earmark::api {

// Bytes in memory, for operations that take files. Only a link with the file's name touches the disk, so that no
// recording is left there if the process is killed.
class HeldFiles {
 public:
  HeldFiles() = default;
  ~HeldFiles();
  HeldFiles(const HeldFiles&) = delete;
  HeldFiles& operator=(const HeldFiles&) = delete;

  // Whatever `name` holds, the path ends in a plain name like it.
  Path add(std::string_view name, std::string_view bytes);

  // To the file that was added last.
  void append(std::string_view bytes);

  // For an output. It is on disk, and goes with the rest.
  Path scratch(std::string_view name);

  // With each of those paths shortened to its name.
  std::string without_folders(std::string text) const;

 private:
  Path folder_;
  size_t count_ = 0;
  std::vector<int> descriptors_;
};

}  // namespace earmark::api
