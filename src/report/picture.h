#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace earmark::report {

using Color = std::array<uint8_t, 3>;

struct Picture {
  size_t width;
  size_t height;
  std::vector<Color> pixels;  // row by row, from the top
};

// As a PNG inside a data: address.
std::string data_address(const Picture& picture);

}  // namespace earmark::report
