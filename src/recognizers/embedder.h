#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "audio/sound.h"
#include "base/files.h"
#include "data/conditions.h"

namespace earmark {

// A network with its front end. Immutable, so threads may share it.
class Embedder {
 public:
  static constexpr double kShortestSeconds = 0.25;
  static constexpr double kLongestSeconds = 60;

  virtual ~Embedder() = default;

  // Of any length; only its direction counts.
  virtual std::vector<float> embed(SoundView speech, const Conditions& conditions) const = 0;
};

// Weights that are not in the binary, and where their makers publish them.
struct HubFile {
  std::string_view name;
  std::string_view address;  // after the hub's own
  size_t size = 0;
  std::string_view sha256;
};

struct Method {
  std::string_view name;
  std::string_view summary;
  std::string_view license;
  size_t dimensions = 0;
  // Raise it whenever a change to the front end or the network moves embeddings: stores then ask to be re-embedded.
  int revision = 1;
  std::optional<HubFile> weights{};
  std::unique_ptr<Embedder> (*load)(const Method& method, const Path& models_folder, int threads) = nullptr;
  std::string_view (*shipped_model)() = nullptr;

  // Embeddings may be compared only when this is the same.
  std::string fingerprint() const;
};

Method campplus_method();
Method builtin_method();

// The default comes first.
std::span<const Method> methods();

// Null for an unknown name.
const Method* find_method(std::string_view name);

}  // namespace earmark
