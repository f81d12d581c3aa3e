#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "api/settings.h"

namespace earmark::api {

struct EmbedRequest {
  Sources sources;
  Path out;  // without one, the result has the vectors
};

struct Embedded {
  std::string model;
  Path out;
  size_t recordings = 0;
  size_t dimensions = 0;
  std::vector<Failure> failures{};
  Matrix vectors{};
};

// One vector for each recording, in order. One that fails, or has no speech, is a row of zeros.
Embedded embed(const EmbedRequest& request, const Settings& settings);

}  // namespace earmark::api
