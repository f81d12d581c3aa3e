#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"
#include "hearing/embedder.h"

namespace earmark {

// Weights that are not in the binary, and where their makers publish them.
struct HubFile {
  std::string_view name;
  std::string_view address;  // after the hub's own
  size_t size = 0;
  std::string_view sha256;
};

// A pretrained network with its front end.
struct Network {
  std::string_view name;
  size_t dimensions = 0;
  // Raise it whenever a change to the front end or the network moves embeddings: stores then ask to be re-embedded.
  int revision = 1;
  std::optional<HubFile> weights{};
  std::unique_ptr<Embedder> (*load)(const Network& network, const Path& models_folder, int threads) = nullptr;

  std::string fingerprint() const;
};

const Network& campplus_network();
const Network& builtin_network();

// Null for an unknown name.
const Network* find_network(std::string_view name);

// It reads no weights until `load`, so stored evidence needs none.
std::unique_ptr<Embedder> embedder_of(const Network& network);

}  // namespace earmark
