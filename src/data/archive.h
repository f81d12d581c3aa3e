#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/container.h"
#include "math/matrix.h"

namespace earmark {

// What training leaves of one system. A recognizer is only ever made from this, so it is the same in training as
// when it is read from a file.
struct Archive : Container {
  // Coarse values keep eight significant bits, in half the room.
  enum class Grain : bool { fine, coarse };

  Archive() { header = nlohmann::json::object(); }

  void put(const std::string& name, std::span<const float> values, Grain grain = Grain::fine);
  void put(const std::string& name, const Matrix& matrix, Grain grain = Grain::fine) {
    put(name, matrix.values(), grain);
  }

  // None if there is no such part. These throw ModelError unless the values make whole rows, or exactly the rows asked
  // for.
  std::vector<float> values(const std::string& name) const;
  Matrix matrix(const std::string& name, size_t columns) const;
  Matrix matrix(const std::string& name, size_t rows, size_t columns) const;

  // Takes in the other's parts.
  void add(const Archive& other);

  // Removes the parts and header entries whose names start so.
  void erase(const std::string& prefix);
};

void require_whole(bool fits);

}  // namespace earmark
