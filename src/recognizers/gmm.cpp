// GMM-UBM (Reynolds, Quatieri and Dunn, 2000): MAP adaptation of the means, and top-N scoring.
#include <algorithm>

#include "models/frame_scoring.h"
#include "recognizers/background.h"

namespace earmark {
namespace {

class GmmUbm : public Recognizer {
 public:
  GmmUbm(const SystemRecipe& recipe, const Archive& archive)
      : recipe_(recipe),
        embedder_(recipe.front_end),
        background_(load_background(recipe, archive)),
        aligner_(background_, recipe.temperature),
        scales_(inverse_deviations(background_)) {}

  const Embedder& embedder() const override { return embedder_; }
  std::string fingerprint() const override { return fingerprint_of("frames", json_of(recipe_.front_end)); }

  std::vector<Print> prepare(std::span<const Clues> voices, Use use) const override {
    std::vector<Print> prints(voices.size());
    for (size_t v = 0; v < prints.size(); ++v) {
      const Matrix frames(embedder_.width(), joined(voices[v]));
      const Alignment alignment = aligner_(frames);
      if (use != Use::as_test) {
        prints[v].model =
            StatisticsLayout::of(background_)
                .map_offsets(statistics_row(frames, alignment, background_.means, scales_), recipe_.relevance);
      }
      if (use != Use::as_model) keep_top(frames, alignment, recipe_.top_n, prints[v].test, prints[v].indexes);
    }
    return prints;
  }

  Matrix score(Prints models, Prints tests) const override {
    std::vector<TopFrames> frames;
    for (const Print* test : tests) frames.push_back({test->test, test->indexes});
    return top_n_ratios(background_, models_of(models), frames, recipe_.top_n);
  }

  bool could_give(const Print& print, Use use) const override {
    if (use == Use::as_model) return print.model.size() == background_.means.values().size();
    const size_t frames = print.indexes.size() / recipe_.top_n;
    return frames > 0 && print.test.size() == frames * (embedder_.width() + recipe_.top_n) &&
           std::ranges::max(print.indexes) < background_.mixtures();
  }

 private:
  SystemRecipe recipe_;
  FrameEmbedder embedder_;
  Gmm background_;
  Aligner aligner_;
  Matrix scales_;
};

// Fast scoring is that of JFA, with no factors.
std::unique_ptr<Recognizer> load(const SystemRecipe& recipe, const Archive& archive, int threads) {
  return recipe.scoring == Scoring::fast ? jfa_method().load(recipe, archive, threads)
                                         : std::make_unique<GmmUbm>(recipe, archive);
}

}  // namespace

Method gmm_method() {
  return {"gmm", " front_end mixtures iterations temperature relevance scoring top_n ", train_background, load};
}

}  // namespace earmark
