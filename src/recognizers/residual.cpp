// A supervector from two streams. Coarse, normalized features say which sound each frame is, whoever speaks. Fine ones,
// with nothing taken out, say how this voice makes that sound.
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "models/mixture_whitening.h"
#include "recognizers/background.h"
#include "recognizers/vector_recognizer.h"

namespace earmark {
namespace {

// The second stream's frames, aligned by the first.
class TwoStreams {
 public:
  TwoStreams(const SystemRecipe& recipe, const Gmm& background)
      : first_(recipe.front_end),
        second_(recipe.second_stream),
        aligner_(background, recipe.temperature, kLeastPosteriorShare) {
    const auto frames_of = [](const FrontEndPlan& plan) {
      return std::tuple(plan.rate, plan.frame_ms, plan.hop_ms, plan.energy_vad);
    };
    if (frames_of(first_.plan()) != frames_of(second_.plan())) {
      throw InputError("the two streams have to agree in rate, frame_ms, hop_ms and energy_vad");
    }
  }

  std::pair<Matrix, Alignment> operator()(SoundView speech) const {
    const Sound sound = for_front_end(speech, first_.plan());
    const Matrix pitch = (first_.plan().pitch ? first_ : second_).pitch_columns(sound);
    return {second_(sound, pitch), aligner_(first_(sound, pitch))};
  }

 private:
  FrontEnd first_;
  FrontEnd second_;
  Aligner aligner_;
};

class Residuals : public VectorSource, Embedder {
 public:
  Residuals(const SystemRecipe& recipe, const Archive& archive, int /*threads*/)
      : Residuals(recipe, archive, load_background(recipe, archive)) {}

  const Embedder& embedder() const override { return *this; }
  std::string fingerprint() const override { return fingerprint_; }
  size_t dimensions() const override { return layout_.supervector(); }

  std::vector<float> embed(SoundView speech, const Conditions& /*conditions*/) const override {
    const auto [frames, alignment] = streams_(speech);
    return statistics_row(frames, alignment, means_, ones_);
  }

  Matrix vectors(Matrix evidence) const override {
    for (size_t i = 0; i < evidence.rows(); ++i) lessen_tilt(evidence.row(i));
    const size_t size = layout_.dimensions;
    Matrix rows(evidence.rows(), layout_.supervector());
    for (size_t c = 0; c < layout_.mixtures; ++c) {
      multiply(layout_.sums(evidence).column_range(c * size, size),
               Operand(maps_).row_range(c * size, size).transposed(), rows.values().data() + c * size, rows.columns());
      for (size_t i = 0; i < rows.rows(); ++i)
        scale(rows.row(i).subspan(c * size, size), 1 / (evidence.row(i)[c] + relevance_));
    }
    return rows;
  }

 private:
  Residuals(const SystemRecipe& recipe, const Archive& archive, const Gmm& background)
      : Embedder(Pooling::sum, background.mixtures() * (1 + recipe.second_stream.dimensions())),
        layout_{background.mixtures(), recipe.second_stream.dimensions()},
        cepstra_(recipe.second_stream.statics()),
        relevance_(recipe.relevance),
        streams_(recipe, background),
        means_(archive.matrix("second_means", layout_.mixtures, layout_.dimensions)),
        maps_(archive.matrix("whitening", layout_.supervector(), layout_.dimensions)),
        ones_(layout_.dimensions, std::vector<float>(layout_.supervector(), 1)),
        fingerprint_(fingerprint_of("residual",
                                    {json_of(recipe.front_end), json_of(recipe.second_stream), recipe.temperature},
                                    means_.values())) {}

  // What all of a clip's sounds share is mostly the microphone's, and partly the voice's.
  void lessen_tilt(std::span<float> row) const {
    constexpr double kRemovedShare = 0.7;
    std::vector<float> tilt(cepstra_);
    double frames = 1e-6;
    for (size_t c = 0; c < layout_.mixtures; ++c) {
      add_scaled(tilt, layout_.sums_of(row, c), 1);
      frames += row[c];
    }
    for (size_t c = 0; c < layout_.mixtures; ++c)
      add_scaled(layout_.sums_of(row, c).first(cepstra_), tilt, -kRemovedShare * row[c] / frames);
  }

  StatisticsLayout layout_;
  size_t cepstra_;
  double relevance_;
  TwoStreams streams_;
  Matrix means_;
  Matrix maps_;
  Matrix ones_;
  std::string fingerprint_;
};

void train_whitening(const TrainingSet& set, const SystemRecipe& recipe, Archive& archive) {
  if (set.imported()) throw InputError("this method takes audio, not arrays");
  train_background(set, recipe, archive);
  const TwoStreams streams(recipe, load_background(recipe, archive));
  std::vector<float> center;
  for (size_t part = 0; center.empty(); ++part) {
    set.for_speech_in(part, [&](SoundView speech, float) {
      if (center.empty()) center = column_means(streams(speech).first);
    });
  }
  archive.add(set.once("whitening " + json_of(recipe).dump(), [&] {
    FullCovariances total(recipe.mixtures, center);
    Progress progress = set.progress("Measuring the mixtures", set.parts());
    parallel_in_order(
        set.parts(), 2 * static_cast<size_t>(set.threads()), set.threads(),
        [&](size_t part) {
          FullCovariances own(recipe.mixtures, center);
          set.for_speech_in(part, [&](SoundView speech, float weight) {
            const auto [frames, alignment] = streams(speech);
            own.add(frames, alignment, weight);
          });
          progress.advance();
          return own;
        },
        [&](size_t, const FullCovariances& own) { total.merge(own); });
    const FullCovariances::Whitening whitening = total.estimate(set.threads());
    Archive result;
    result.put("second_means", whitening.means);
    result.put("whitening", whitening.maps);
    return result;
  }));
}

}  // namespace

Method residual_method() {
  return vector_method<Residuals, train_whitening>(
      "residual", " front_end second_stream mixtures iterations temperature relevance backend ");
}

}  // namespace earmark
