// The generalized linear discriminant sequence kernel (Campbell, 2002): the mean of each frame's polynomial expansion.
#include "base/range.h"
#include "models/polynomial.h"
#include "recognizers/background.h"
#include "recognizers/vector_recognizer.h"

namespace earmark {
namespace {

constexpr size_t kMostFeatures = 64;

class Glds : public VectorSource, FrameEmbedder {
 public:
  Glds(const SystemRecipe& recipe, const Archive& archive, int /*threads*/)
      : FrameEmbedder(recipe.front_end, Pooling::sum, monomials_of(recipe.front_end.dimensions())),
        gaussian_(load_background(recipe, archive)),
        scales_(inverse_deviations(gaussian_)),
        fingerprint_(fingerprint_of("glds", json_of(recipe.front_end), gaussian_.means.values())) {}

  const Embedder& embedder() const override { return *this; }
  std::string fingerprint() const override { return fingerprint_; }
  size_t dimensions() const override { return width(); }

  Matrix vectors(Matrix evidence) const override {
    for (size_t i = 0; i < evidence.rows(); ++i) scale(evidence.row(i), 1 / evidence.row(i)[0]);
    return evidence;
  }

 private:
  // Standardized first, or the higher powers would only repeat the lower.
  std::vector<float> of_frames(const Matrix& frames) const override {
    Matrix standard = frames;
    for (size_t t = 0; t < standard.rows(); ++t) {
      add_scaled(standard.row(t), gaussian_.means.row(0), -1);
      scale(standard.row(t), scales_.row(0));
    }
    return monomial_sums(standard);
  }

  Gmm gaussian_;
  Matrix scales_;
  std::string fingerprint_;
};

void train_gaussian(const TrainingSet& set, const SystemRecipe& recipe, Archive& archive) {
  require_range("the count of features for glds", recipe.front_end.dimensions(), 1, kMostFeatures);
  SystemRecipe one = recipe;
  one.mixtures = one.iterations = 1;
  train_background(set, one, archive);
}

}  // namespace

Method glds_method() { return vector_method<Glds, train_gaussian>("glds", " front_end backend "); }

}  // namespace earmark
