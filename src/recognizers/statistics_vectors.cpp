// Three ways from a recording's statistics to a vector.
#include <cmath>

#include "models/mllr.h"
#include "recognizers/background.h"
#include "recognizers/vector_recognizer.h"

namespace earmark {
namespace {

class StatisticsSource : public VectorSource {
 public:
  StatisticsSource(const SystemRecipe& recipe, const Archive& archive) : embedder_(recipe, archive) {}

  const StatisticsEmbedder& embedder() const final { return embedder_; }
  std::string fingerprint() const final { return embedder_.fingerprint(); }

 private:
  StatisticsEmbedder embedder_;
};

// Dehak and others, 2011.
class Ivectors : public StatisticsSource {
 public:
  Ivectors(const SystemRecipe& recipe, const Archive& archive, int threads)
      : StatisticsSource(recipe, archive),
        subspace_(archive.matrix("variability", embedder().layout().supervector()), embedder().layout(), threads) {
    require_whole(subspace_.rank() > 0 && subspace_.rank() <= recipe.factors);
  }

  size_t dimensions() const override { return subspace_.rank(); }
  Matrix vectors(Matrix evidence) const override { return subspace_.factors(evidence); }

 private:
  Subspace subspace_;
};

void train_variability(const TrainingSet& set, const SystemRecipe& recipe, Archive& archive) {
  train_background(set, recipe, archive);
  const StatisticsEmbedder embedder(recipe, archive);
  const Heard heard = set.hear(embedder, embedder.fingerprint(), recipe.augment);
  const SubspaceData data =
      all_rows(heard, embedder.fingerprint() + json_of(recipe).at("augment").dump(), set.threads());
  archive.put("variability", train_subspace(set, data, embedder.layout(), recipe.factors, recipe.iterations),
              Archive::Grain::coarse);
}

// The adapted means, scaled so that distance bounds the divergence (Campbell, Sturim and Reynolds, 2006).
class Supervectors : public StatisticsSource {
 public:
  Supervectors(const SystemRecipe& recipe, const Archive& archive, int /*threads*/)
      : StatisticsSource(recipe, archive), relevance_(recipe.relevance) {}

  size_t dimensions() const override { return embedder().layout().supervector(); }

  Matrix vectors(Matrix evidence) const override {
    const StatisticsLayout layout = embedder().layout();
    Matrix rows(evidence.rows(), layout.supervector());
    for (size_t i = 0; i < rows.rows(); ++i) {
      const std::vector<float> offsets = layout.map_offsets(evidence.row(i), relevance_);
      for (size_t c = 0; c < layout.mixtures; ++c) {
        add_scaled(rows.row(i).subspan(c * layout.dimensions, layout.dimensions),
                   std::span(offsets).subspan(c * layout.dimensions), std::sqrt(embedder().background().weights[c]));
      }
    }
    return rows;
  }

 private:
  double relevance_;
};

// Stolcke and others, 2005, with the background model in place of a speech recognizer's.
class MllrTransforms : public StatisticsSource {
 public:
  MllrTransforms(const SystemRecipe& recipe, const Archive& archive, int /*threads*/)
      : StatisticsSource(recipe, archive), mllr_(embedder().background(), recipe.classes, recipe.relevance) {}

  size_t dimensions() const override { return mllr_.size(); }

  Matrix vectors(Matrix evidence) const override {
    Matrix rows(evidence.rows(), mllr_.size());
    for (size_t i = 0; i < rows.rows(); ++i) mllr_.transforms(evidence.row(i), rows.row(i));
    return rows;
  }

 private:
  Mllr mllr_;
};

}  // namespace

Method ivector_method() {
  return vector_method<Ivectors, train_variability>("ivector",
                                                    " front_end mixtures iterations temperature factors backend ");
}

Method supervector_method() {
  return vector_method<Supervectors, train_background>("supervector",
                                                       " front_end mixtures iterations temperature relevance backend ");
}

Method mllr_method() {
  return vector_method<MllrTransforms, train_background>(
      "mllr", " front_end mixtures iterations temperature relevance classes backend ");
}

}  // namespace earmark
