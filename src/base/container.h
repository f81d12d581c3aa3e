#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace earmark {

// The one file format: a line that names the kind and version, a JSON header, named byte strings, and a checksum.
// docs/formats.md describes it.
struct Container {
  nlohmann::json header;
  std::map<std::string, std::string> blobs;

  std::string to_bytes(std::string_view kind, int version) const;

  // Tells a file of another kind, a newer one, an unfinished one and a damaged one apart. `name` is for messages.
  static Container from_bytes(std::string_view bytes, std::string_view kind, int version, std::string_view name);
};

}  // namespace earmark
