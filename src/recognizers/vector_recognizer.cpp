#include "recognizers/vector_recognizer.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "models/plda.h"
#include "models/svm.h"
#include "recognizers/backend.h"

namespace earmark {
namespace {

class VectorRecognizer : public Recognizer {
 public:
  VectorRecognizer(std::unique_ptr<VectorSource> source, const BackendPlan& plan, const Archive& archive, int threads)
      : source_(std::move(source)), comparer_(plan.compare), backend_(Backend::load(archive, source_->dimensions())) {
    require_whole((comparer_ == Comparer::plda) == !backend_.plda_between.empty() &&
                  (comparer_ == Comparer::svm) == (backend_.svm_background.rows() > 0));
    if (comparer_ == Comparer::svm) svm_.emplace(std::move(backend_.svm_background), threads);
  }

  const Embedder& embedder() const override { return source_->embedder(); }
  std::string fingerprint() const override { return source_->fingerprint(); }
  bool symmetric() const override { return comparer_ == Comparer::cosine; }
  size_t dimensions() const override { return backend_.dimensions; }

  Matrix vectors(std::span<const Clue> recordings) const override {
    Matrix rows(recordings.size(), embedder().width());
    for (size_t i = 0; i < rows.rows(); ++i) std::ranges::copy(recordings[i].values, rows.row(i).begin());
    rows = source_->vectors(std::move(rows));
    for (const Projection& step : backend_.steps) step.apply(rows);
    return rows;
  }

  std::vector<Print> prepare(std::span<const Clues> voices, Use use) const override {
    Matrix means = mean_vectors(voices);
    if (comparer_ == Comparer::plda) backend_.plda_axes.apply(means);
    const Matrix planes = svm_ && use != Use::as_test ? svm_->hyperplanes(means) : Matrix();
    std::vector<Print> prints(voices.size());
    for (size_t v = 0; v < prints.size(); ++v) {
      const std::span<const float> mean = means.row(v);
      if (comparer_ == Comparer::plda) {
        prints[v] = {plda_enrolled_row(mean, backend_.plda_between), plda_test_row(mean, backend_.plda_between)};
      } else if (comparer_ == Comparer::cosine) {
        prints[v].model.assign(mean.begin(), mean.end());
      } else {
        if (use != Use::as_test) prints[v].model.assign(planes.row(v).begin(), planes.row(v).end());
        if (use == Use::as_model) continue;
        prints[v].test.assign(mean.size() + 1, 1);
        std::ranges::copy(mean, prints[v].test.begin());
      }
    }
    return prints;
  }

  bool could_give(const Print& print, Use use) const override {
    const size_t size = dimensions() + (comparer_ == Comparer::plda ? 2 : comparer_ == Comparer::svm ? 1 : 0);
    return (use == Use::as_model ? print.model : print.as_test()).size() == size;
  }

 private:
  Matrix mean_vectors(std::span<const Clues> voices) const {
    Clues recordings;
    for (const Clues& voice : voices) recordings.insert(recordings.end(), voice.begin(), voice.end());
    const Matrix each = vectors(recordings);
    Matrix means(voices.size(), dimensions());
    for (size_t v = 0, next = 0; v < voices.size(); ++v) {
      for (const Clue& clue : voices[v]) add_scaled(means.row(v), each.row(next++), weight_of_recording(clue.seconds));
      normalize(means.row(v));
    }
    return means;
  }

  std::unique_ptr<VectorSource> source_;
  Comparer comparer_;
  Backend backend_;
  std::optional<SvmBackground> svm_;
};

}  // namespace

std::unique_ptr<Recognizer> vector_recognizer(std::unique_ptr<VectorSource> source, const BackendPlan& plan,
                                              const Archive& archive, int threads) {
  return std::make_unique<VectorRecognizer>(std::move(source), plan, archive, threads);
}

void train_backend(const TrainingSet& set, const SystemRecipe& recipe, const VectorSource& source, Archive& archive) {
  if (recipe.backend == BackendPlan()) return;
  // Half a gigabyte. More recordings than fit in it would change little.
  constexpr size_t kMostValues = size_t{1} << 27;
  constexpr size_t kMostVectors = 200'000;
  constexpr size_t kPerSpeakerAndRound = 4;
  constexpr size_t kBatch = 128;
  const Heard heard = set.hear(source.embedder(), source.fingerprint(), recipe.augment);
  const std::vector<size_t> items =
      heard.spread_over_speakers(std::min(kMostVectors, kMostValues / source.dimensions()), kPerSpeakerAndRound);
  Matrix vectors(items.size(), source.dimensions());
  Progress progress = set.progress("Training the back end", items.size());
  parallel_runs(items.size(), kBatch, set.threads(), [&](size_t first, size_t end) {
    std::ranges::copy(source.vectors(heard.rows(std::span(items).subspan(first, end - first))).values(),
                      vectors.row(first).begin());
    progress.advance(end - first);
  });
  std::vector<uint32_t> speakers(items.size());
  std::ranges::transform(items, speakers.begin(), [&](size_t item) { return heard.items()[item].speaker; });
  Backend::fit(std::move(vectors), speakers, recipe.backend, set.threads()).save(archive);
}

}  // namespace earmark
