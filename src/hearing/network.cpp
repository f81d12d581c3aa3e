#include "hearing/network.h"

#include <fmt/core.h>

#include <mutex>

#include "hearing/hub.h"

namespace earmark {
namespace {

class LazyEmbedder : public Embedder {
 public:
  explicit LazyEmbedder(const Network& network) : Embedder(Pooling::direction, network.dimensions), network_(network) {}

  std::vector<float> embed(SoundView speech, const Conditions& conditions) const override {
    load(1);
    return loaded_->embed(speech, conditions);
  }

  const Network* network() const override { return &network_; }

  void load(int threads) const override {
    const std::scoped_lock lock(mutex_);
    if (!loaded_) loaded_ = network_.load(network_, network_.weights ? models_folder() : Path(), threads);
  }

 private:
  const Network& network_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Embedder> loaded_;
};

}  // namespace

std::string Network::fingerprint() const {
  return fmt::format("{}/{}/{}", name, revision, weights ? weights->sha256.substr(0, 16) : "embedded");
}

const Network* find_network(std::string_view name) {
  for (const Network* network : {&campplus_network(), &builtin_network()}) {
    if (network->name == name) return network;
  }
  return nullptr;
}

std::unique_ptr<Embedder> embedder_of(const Network& network) { return std::make_unique<LazyEmbedder>(network); }

}  // namespace earmark
