#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "audio/sound.h"
#include "base/error.h"
#include "base/files.h"
#include "base/random.h"
#include "math/matrix.h"

// Skips a test whose data is not on this machine; in CI, fails it.
#define REQUIRE_FILE(path)                                                           \
  if (!std::filesystem::exists(path)) {                                              \
    if (!earmark::environment("CI").empty()) FAIL() << (path) << " is needed in CI"; \
    GTEST_SKIP() << (path) << " is not here";                                        \
  }

namespace earmark {

Path shared_data(const std::string& relative);
Path campplus_file();

// A recording of one of four people, from Debian's Asterisk sound packages.
Sound voice(size_t person, const std::string& prompt = "vm-intro");

Matrix read_npy(const Path& path, size_t columns);
double cosine(std::span<const float> a, std::span<const float> b);
std::vector<float> random_values(size_t count, Random& random, double low = -1, double high = 1);

// Runs `check` on each instruction set that this CPU has.
void on_every_instruction_set(const std::function<void()>& check);

inline auto ThrowsWith(const std::string& text) { return testing::ThrowsMessage<Error>(testing::HasSubstr(text)); }

class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const Path& path() const { return path_; }
  Path write(const std::string& name, std::string_view bytes) const;

 private:
  Path path_;
};

}  // namespace earmark
