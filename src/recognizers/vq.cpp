// Team D's System B: a codebook for each speaker, and the distortion of a test's frames under it.
#include <cmath>

#include "hearing/frame_embedder.h"
#include "models/codebook.h"
#include "models/frame_scoring.h"
#include "recognizers/methods.h"

namespace earmark {
namespace {

class Vq : public Recognizer {
 public:
  explicit Vq(const SystemRecipe& recipe) : recipe_(recipe), embedder_(recipe.front_end) {}

  const Embedder& embedder() const override { return embedder_; }
  std::string fingerprint() const override { return fingerprint_of("frames", json_of(recipe_.front_end)); }

  // A test is its frames, and then the distortion that is its unit.
  std::vector<Print> prepare(std::span<const Clues> voices, Use use) const override {
    std::vector<Print> prints(voices.size());
    for (size_t v = 0; v < prints.size(); ++v) {
      const Matrix frames(embedder_.width(), joined(voices[v]));
      if (use != Use::as_test) {
        const Matrix words = fit_codebook(frames, recipe_.words).words;
        prints[v].model.assign(words.values().begin(), words.values().end());
      }
      if (use == Use::as_model) continue;
      prints[v].test.assign(frames.values().begin(), frames.values().end());
      // Lively speech is far from everyone's words, so distortion is taken against that under the test's own mean.
      const std::vector<float> mean = column_means(frames);
      const float own =
          mean_distortions(std::array{mean.data()}, 1, mean.size(), std::array{frames.values()}).values()[0];
      prints[v].test.push_back(recipe_.relative ? own + kLeastDistortion : 1);
    }
    return prints;
  }

  Matrix score(Prints models, Prints tests) const override {
    std::vector<std::span<const float>> frames;
    for (const Print* test : tests) frames.emplace_back(test->test.data(), test->test.size() - 1);
    Matrix scores = mean_distortions(models_of(models), recipe_.words, embedder_.width(), frames);
    for (size_t m = 0; m < models.size(); ++m) {
      for (size_t t = 0; t < tests.size(); ++t) scores.row(m)[t] /= -tests[t]->test.back();
    }
    return scores;
  }

  bool could_give(const Print& print, Use use) const override {
    return use == Use::as_model ? print.model.size() == recipe_.words * embedder_.width()
                                : !print.test.empty() && embedder_.holds(print.test.size() - 1);
  }

 private:
  static constexpr float kLeastDistortion = 1e-3F;

  SystemRecipe recipe_;
  FrameEmbedder embedder_;
};

}  // namespace

Method vq_method() {
  return {"vq", " front_end words relative ", nullptr,
          [](const SystemRecipe& recipe, const Archive&, int) -> std::unique_ptr<Recognizer> {
            return std::make_unique<Vq>(recipe);
          }};
}

}  // namespace earmark
