// A network's embeddings, or ones that were made elsewhere, with whatever back end is trained on them.
#include <utility>

#include "base/error.h"
#include "hearing/imported.h"
#include "hearing/network.h"
#include "hearing/outside.h"
#include "recognizers/vector_recognizer.h"

namespace earmark {
namespace {

struct ImportsOnly : Embedder {
  explicit ImportsOnly(size_t dimensions) : Embedder(Pooling::direction, dimensions) {}

  std::vector<float> embed(SoundView /*speech*/, const Conditions& /*conditions*/) const override {
    throw ModelError(
        "this model was trained on imported embeddings, and cannot hear audio; give it .npy files or --embeddings");
  }
};

class EmbeddingSource : public VectorSource {
 public:
  EmbeddingSource(const SystemRecipe& recipe, const Archive& archive, int /*threads*/) {
    if (recipe.network.empty()) {
      embedder_ = std::make_unique<ImportsOnly>(archive.header.at("imported_dimensions").get<size_t>());
      fingerprint_ = fmt::format("imported/1/{}", dimensions());
      return;
    }
    if (is_outside_network(recipe.network)) {
      embedder_ = outside_embedder(recipe.network);
      fingerprint_ = recipe.network;
      return;
    }
    const Network* network = find_network(recipe.network);
    if (network == nullptr) throw ModelError("there is no network '{}'", recipe.network);
    embedder_ = embedder_of(*network);
    fingerprint_ = network->fingerprint();
  }

  const Embedder& embedder() const override { return *embedder_; }
  std::string fingerprint() const override { return fingerprint_; }
  size_t dimensions() const final { return embedder_->width(); }
  Matrix vectors(Matrix evidence) const override { return evidence; }

 private:
  std::unique_ptr<Embedder> embedder_;
  std::string fingerprint_;
};

void note_dimensions(const TrainingSet& set, const SystemRecipe& recipe, Archive& archive) {
  if (!recipe.network.empty()) return;
  if (!set.imported()) throw InputError("a back end for audio needs a network: --model campplus");
  archive.header["imported_dimensions"] = imported_array(set.first_sample()).values().size();
}

}  // namespace

Method embedding_method() { return vector_method<EmbeddingSource, note_dimensions>("embedding", " network backend "); }

}  // namespace earmark
